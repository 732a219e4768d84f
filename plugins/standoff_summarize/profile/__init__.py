"""Summaries that answer "Who is X?" (Saggion and Gaizauskas 2004, task 5)."""

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, str]:
    """Give the steps of `summarize-profile`."""
    return {
        "key-person": "standoff_summarize.profile.key_person:KeyPerson",
        "profile-facets": "standoff_summarize.profile.profile_facets:ProfileFacets",
        "instance-profile": "standoff_summarize.profile.instance_profile:InstanceProfile",
        "profile-scorer": "standoff_summarize.profile.profile_scorer:ProfileScorer",
        "profile-opening": "standoff_summarize.profile.profile_opening:ProfileOpening",
    }
