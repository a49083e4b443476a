"""The game in a browser. `inside` and `static` run in the page; the rest builds and serves the site."""
