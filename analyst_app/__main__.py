from analyst_app.cli.main import main

main()
