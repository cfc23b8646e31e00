from kosgraph.service.cli import main

main()
