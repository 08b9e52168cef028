from deepcrawl.cli import main

main()
