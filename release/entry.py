"""The zip's one program. It is the plugin, unless the `nubes` script beside it passes its own name first."""

import sys

if sys.argv[1:2] == ["nubes"]:
    from nubes.cli.bundled import main

    del sys.argv[1]
else:
    from nubes.provider.main import main

main()
