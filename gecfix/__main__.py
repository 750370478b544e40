from gecfix.cli import main

main()
