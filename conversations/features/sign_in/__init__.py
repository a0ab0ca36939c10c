"""Further ways to prove who you are: an OpenID Connect provider, and two-factor codes."""
