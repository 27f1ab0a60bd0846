from reglet.cli import main

main()
