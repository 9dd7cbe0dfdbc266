from cgain.cli.main import exit_status


def run(*words):
    return exit_status(list(map(str, words)))
