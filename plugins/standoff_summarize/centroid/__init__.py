"""The feature-based summarisers of Saggion and Gaizauskas (2004), a module for each step."""
