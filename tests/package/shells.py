"""Asks real shells what they complete, with only the scripts under one `share` folder."""
import os
import pty
import subprocess

# This stands in for the program, and notes the words of each line that is entered.
RECORDER = 'q3kiln() { echo "$*" >>"$HOME/entered"; }'


def typed(command, lines, home):
    """Types each line, Tab and Enter into an interactive shell, and gives the arguments that came of it."""
    entered = home / 'entered'
    entered.write_text('')
    keyboard, terminal = pty.openpty()
    shell = subprocess.Popen(command, stdin=terminal, stdout=terminal, stderr=terminal, cwd=home,
                             env={'HOME': str(home), 'PATH': os.defpath, 'TERM': 'dumb'}, start_new_session=True)
    os.close(terminal)
    os.write(keyboard, (''.join(f'q3kiln {line}\t\n' for line in lines) + 'exit\n').encode())
    try:
        while os.read(keyboard, 4096):
            pass
    except OSError:  # the shell has closed its terminal
        pass
    shell.wait()
    os.close(keyboard)
    return entered.read_text().splitlines()


def bash(share, lines, home):
    loader = '/usr/share/bash-completion/bash_completion'
    (home / '.bashrc').write_text(f'XDG_DATA_DIRS="{share}"\nsource {loader}\n{RECORDER}\n')
    return typed(['bash', '-i'], lines, home)


def zsh(folder, lines, home):
    (home / '.zshrc').write_text(f'fpath+=("{folder}")\nautoload compinit\ncompinit -u\n{RECORDER}\n')
    return typed(['zsh', '-i'], lines, home)


def fish(share, lines, home):
    """Each line with its last word replaced by the completion, if there is exactly one."""
    script = 'source $argv[1]; for line in $argv[2..]; complete -C "q3kiln $line"; echo END; end'
    command = ['fish', '--no-config', '-c', script, '--', share / 'fish/vendor_completions.d/q3kiln.fish', *lines]
    run = subprocess.run(command, cwd=home, env={'HOME': str(home), 'PATH': os.defpath}, text=True, capture_output=True)
    assert not run.stderr, run.stderr
    results = []
    for line, answer in zip(lines, run.stdout.split('END\n')):
        offers = {offer.split('\t')[0] for offer in answer.splitlines()}
        results.append(' '.join([*line.split(' ')[:-1], *offers]) if len(offers) == 1 else line)
    return results
