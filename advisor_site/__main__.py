from advisor_site.cli import main

main()
