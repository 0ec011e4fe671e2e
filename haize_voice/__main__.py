from haize_voice.cli import main

main()
