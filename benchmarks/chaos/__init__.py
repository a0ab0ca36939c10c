"""People chat while processes and services are broken at random; then promises are checked."""
