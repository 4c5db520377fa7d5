from relweave.cli.app import main

main()
