from benchpub.cli import main

main()
