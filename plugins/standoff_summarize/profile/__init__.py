"""Summaries that answer "Who is X?" (Saggion and Gaizauskas 2004, task 5)."""

from standoff import hookimpl


@hookimpl
def standoff_processors() -> dict[str, type]:
    """Give the steps of `summarize-profile`."""
    from standoff_summarize.profile.instance_profile import InstanceProfile
    from standoff_summarize.profile.key_person import KeyPerson
    from standoff_summarize.profile.profile_facets import ProfileFacets
    from standoff_summarize.profile.profile_opening import ProfileOpening
    from standoff_summarize.profile.profile_scorer import ProfileScorer

    return {
        "key-person": KeyPerson,
        "profile-facets": ProfileFacets,
        "instance-profile": InstanceProfile,
        "profile-scorer": ProfileScorer,
        "profile-opening": ProfileOpening,
    }
