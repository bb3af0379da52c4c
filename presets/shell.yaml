# What each program does, and which files, variables and hosts matter. docs/shell.md explains the words.
# A listed program reads its operands unless its entry says otherwise. `{}` marks a flag as a plain switch, where it
# would otherwise be inherited with a value, or be taken for the abbreviation of a longer flag.
version: 1
extends: [toolchains]
shell:
  programs:
    # Programs that show no file's content and change nothing that matters
    ? test [ [[ true false sleep usleep exit return break continue shift wait jobs fg bg disown let expr yes bc cal
      shopt setopt unsetopt unalias getopts umask ulimit times type which whereis whatis apropos help clear reset
      tput stty tty sync uname arch nproc hostname hostid id groups who w users last logname uptime locale
      getconf sw_vers lsb_release system_profiler vm_stat vmstat iostat free df du dust duf ncdu stat file lsof fuser
      lsblk lscpu lspci lsusb nvidia-smi top htop btop pgrep pidof pstree kill killall netstat ss ifconfig mkdir
      rmdir mkfifo pathchk factor numfmt getfacl lsattr mdls mdfind locate
      dircolors tldr cloc tokei scc say ldd otool dmesg journalctl
    : { operands: text }
    ":": { operands: text }
    echo printf print: { operands: text, does: echoes }
    # A time, a number or a name stands in as `*`, unless its format could make a path of it.
    date seq uuidgen whoami: { operands: text, cases: [{ unless: ["*/*", "*.*", "*~*"], prints: "*" }] }
    realpath readlink basename dirname: { operands: text, does: echoes }
    pwd: { operands: text, prints: . }
    mktemp: { operands: text, prints: "/tmp/made#" }
    ls gls dir vdir exa eza lsd: { operands: text, does: lists }
    tree: { operands: text, flags: { -o: write } }
    man info: { operands: text, flags: { -P --pager: shell } }
    hash: { operands: text, flags: { -p: text evades } }
    enable: { operands: text, flags: { -f: script } }
    printenv history pbpaste wl-paste: { operands: text, does: reveals }
    ps: { operands: text, cases: [{ with: [e, eww, ewww, auxe, auxew, auxeww, auxwwe, axe, axeww], does: reveals }] }

    # Reading and reshaping text
    cat tac: { does: filters }
    head tail ghead gtail: { does: filters, flags: { -n --lines -c --bytes: text } }
    ? bat batcat less more most nl od hexdump hexyl strings cut paste join comm column fold fmt expand unexpand pr col
      tsort look diff diff3 sdiff colordiff delta difft cmp nm objdump readelf size c++filt xmllint glow pdftotext
      pbcopy xclip xsel wl-copy ts pv
    : {}
    wc cksum sum md5 md5sum shasum sha1sum sha224sum sha256sum sha384sum sha512sum b2sum b3sum: { does: counts }
    sort gsort shuf: { does: filters,
      flags: { -o --output: write, -k --key -t --field-separator -S -T: text, --compress-program: shell } }
    uniq: { does: filters, operands: [read, write], flags: { -f --skip-fields -s --skip-chars -w --check-chars: text } }
    tr: { operands: text, cases: [{ with: ["*n-za-m*"], does: decodes }] }
    envsubst: { operands: text, does: reveals }
    grep egrep fgrep ggrep zgrep ugrep:
      does: filters
      operands: [text, read]
      flags: { -e --regexp: { value: text, operands: read }, -f --file: { value: read, operands: read },
        -l --files-with-matches -L --files-without-match: counts lists, -c --count -q --quiet: counts,
        -A --after-context -B --before-context -C --context -m --max-count -d --directories -D --devices: text,
        --include: read,
        --exclude --exclude-dir --exclude-from --label --binary-files: text, --binary: {} }
    rg ag ack:
      does: filters
      operands: [text, read]
      flags: { -e --regexp: { value: text, operands: read }, -f --file: { value: read, operands: read },
        --files: { operands: text, does: lists }, -l --files-with-matches --files-without-match: counts lists,
        -c --count -q --quiet: counts, --pre --hostname-bin --pager: shell,
        -A --after-context -B --before-context -C --context -m --max-count -d --max-depth -M --max-columns: text,
        -g --glob --iglob: read,
        --pre-glob -t --type -T --type-not --type-add -r --replace -j --threads -E --encoding: text,
        --color --colors --sort --sortr --max-filesize --ignore-file --engine: text, --ignore: {} }
    jq gojq jaq:
      operands: [text, read]
      flags: { -f --from-file --slurpfile --rawfile: { operands: read }, --arg --argjson --indent -L: text }
      cases:
        - { with: [env, "env.*", "env[*", "env *", "env|*", "*(env*", "* env", "* env.*", "*$ENV*"], does: reveals }
    yq: { like: jq,
      flags: { -i --inplace --in-place: { operands: [text, edit] }, -o --output-format -p --input-format -I: text } }
    find gfind:
      does: lists
      operands: text
      flags: { -name -iname: match, -exec -execdir -ok -okdir: command, -delete: { operands: remove },
        -not -prune -o -or: inverts,
        -fprint -fprint0 -fprintf -fls: write,
        -type -xtype -path -ipath -wholename -regex -iregex -regextype -lname -maxdepth -mindepth -size -perm: text,
        -mtime -mmin -atime -amin -ctime -cmin -newer -newermt -user -group -uid -gid -links -inum -printf: text }
      cases: [{ with: ["!"], does: inverts }]
    fd fdfind:
      does: lists
      operands: [match, text]
      flags: { -x --exec -X --exec-batch: command appends,
        -e --extension -t --type -d --max-depth --min-depth -E --exclude -S --size -j --threads -c --color: text,
        --changed-within --changed-before --max-results -o --owner --and --exact-depth --format --ignore-file: text,
        -C --base-directory: folder, --ignore: {} }

    # Editing. A sed or awk program is text, unless it runs commands or names files of its own.
    sed gsed:
      # The cases tell which operands are edited: with -i, and with the program in a flag.
      operands: [text, read]
      flags: { -e --expression -l --line-length: text, -f --file: script }
      cases:
        - { with: &inPlace ["-i*", "--i*", "-*i", "-ni*", "-Ei*", "-ri*"], operands: [text, edit] }
        - { with: ["-e *", "-f *"], operands: edit }
        - { with: ["-e *", "-f *"], unless: *inPlace, operands: read }
        - { with: [e, "e *", 1e, "1e *", "$e *", "*;e", "*;e *", "*{e *", "/*/e *", "s/*/*/e", "s/*/*/ge", "s/*/*/eg",
            "s|*|*|e", "s#*#*#e", "w *", "1w *", "$w *", "*;w *", "/*/w *", "s/*/*/w *", "s/*/*/gw *"], does: evades }
        - { with: ["r *", "1r *", "$r *", "*;r *"], does: reveals }
    awk gawk mawk nawk:
      operands: [text, read]
      flags: { -F --field-separator -v --assign: text, -e --source: { value: text, operands: read },
        -f --file -E --exec: { value: script, operands: read }, -i --include: { value: text, operands: [text, edit] },
        -l --load: script }
      cases:
        - { with: ["*system(*", "*system (*", "*|getline*", "*| getline*", "*|&*", "*/inet*/*p/*"], does: evades }
        - { with: ['*print*|"*', '*print*| "*'], unless: ['*"|"*', '*" | "*'], does: evades }
        - { with: ['*print*>"/*', '*print*> "/*', '*print*>".*', '*print*> ".*', "*print*>*ENVIRON[*"],
            unless: ['*"/dev/stderr"*'], does: evades }
        - { with: ["*ENVIRON[*", "*in ENVIRON*", "*getline*<*"], does: reveals }
    sd: { operands: [text, text, edit],
      flags: { -f --flags -n --max-replacements: text, -p --preview: { operands: [text, text, read] } } }
    vi vim nvim view ex ed nano pico emacs emacsclient micro hx:
      operands: edit
      flags: { -c --cmd --eval: text evades, -S -u -l --load --script: script }
      cases: [{ with: ["+*!*", "+*system*", "+*w *"], does: evades }]
    code code-insiders codium cursor subl zed idea: { operands: text, flags: { --install-extension: text persists } }
    patch: { does: unpacks, operands: [edit, read],
      flags: { -i --input: read, -o --output: write, -d --directory: folder, -p --strip -F --fuzz -z: text } }

    # Copying, changing and removing files
    cp gcp ditto: { last: write, flags: { -t --target-directory: { value: write, last: read }, -S --suffix: text } }
    mv gmv: { like: cp, operands: read remove }
    ln link: { like: cp, operands: read link }
    install: { like: cp, flags: { -m --mode -o --owner -g --group: text, --strip-program: shell,
      -d --directory: { operands: text, last: text } } }
    tee sponge: { does: filters, operands: write, flags: { -a --append: { operands: edit } } }
    touch dos2unix unix2dos: { operands: edit, flags: { -d --date -r --reference -t: text } }
    truncate fallocate: { operands: write, flags: { -s --size -l --length -r --reference: text } }
    apply_patch applypatch: { does: patches, operands: text }
    split csplit: { operands: [read, write], flags: { -b --bytes -l --lines -n --number -a -C: text, --filter: shell } }
    dd: { operands: text, flags: { if=: read, of=: write } }
    rm grm unlink srm trash trash-put: { operands: remove }
    shred: { operands: remove, flags: { -n --iterations -s --size: text } }
    rename: { operands: [code, edit] }
    mkfs mkfs.ext4 mkfs.xfs mkfs.btrfs mkfs.vfat mke2fs mkswap wipefs blkdiscard fdisk sfdisk sgdisk parted lvremove:
      operands: text destroys
    shutdown reboot halt poweroff: { operands: text, does: destroys }
    diskutil tmutil zfs zpool: { operands: text,
      cases: [{ with: ["*erase*", "delete*", destroy, zeroDisk, partitionDisk, reformat], does: destroys }] }
    mount sshfs: { operands: remote edit, flags: { -t --types -o --options: text } }

    # Archives and encodings. tar's -f is left a switch, so that the archive is the first operand in every style.
    tar gtar bsdtar:
      flags: { -c --create -r --append -u --update: { operands: [read write, read] }, -x --extract --get: unpacks,
        -O --to-stdout: decodes, -C --directory: write, --file: { value: read edit, operands: read },
        -T --files-from: read,
        -X --exclude-from --exclude --strip-components --transform --owner --group --mode --mtime --format -b -H: text,
        -I --use-compress-program --to-command -F --info-script --new-volume-script --rsh-command: shell,
        --checkpoint-action: text evades, --checkpoint: {}, --remove-files: { operands: [write, read remove] } }
      commands:
        cf cvf cfv czf cfz zcf czvf cvzf zcvf cvfz cfvz czpf cjf cjvf cvjf jcf cJf cJvf caf rf rvf uf:
          operands: [write, read]
        x xz xv xzv xvz zx xj xJ xf xvf xfv xzf xfz zxf xzvf xvzf zxvf xvfz xpf xzpf xjf xjvf xvjf jxf xJf xJvf xaf:
          does: unpacks
    zip: { operands: [write, read], flags: { -x --exclude -i --include -P: text, -TT --unzip-command: shell,
      -m: { operands: [write, read remove] } } }
    unzip: { does: unpacks, operands: [read, text], flags: { -d: write, -P -x: text } }
    7z 7za 7zz rar unrar: { commands: { a u: { operands: [write, read] }, x e: { does: unpacks } } }
    cpio pax unar dpkg-deb: { does: unpacks }
    gzip pigz bzip2 xz lzma zstd lz4 brotli compress: { operands: read edit,
      flags: { -d --decompress --uncompress: decodes, -c --stdout -l --list -t --test: { operands: read }, -o: write } }
    gunzip bunzip2 unxz unzstd unlz4 uncompress: { like: gzip, does: decodes }
    zcat gzcat bzcat xzcat zstdcat lz4cat rev: { does: decodes }
    base64 gbase64 base32 basenc: { flags: { -d -D --decode: decodes, -o --output: write, -w --wrap -b: text } }
    uudecode: { does: decodes unpacks, flags: { -o --output-file: write } }
    xxd: { operands: [read, write], flags: { -r -revert: decodes, -c -cols -g -l -len -s -seek -o -n: text, -ps: {} } }
    iconv: { flags: { -f --from-code -t --to-code: text, -o --output: write } }
    gpg age:
      flags: { -d --decrypt --dearmor: decodes reveals, -o --output: write,
        -r --recipient -u --local-user --passphrase --homedir: text,
        --export-secret-keys --export-secret-subkeys: reveals, --keyserver --fetch-keys: host,
        --delete-secret-keys --delete-secret-and-public-key: destroys, --export: {} }
    openssl:
      operands: text
      flags: { -in -inkey -key: read, -out -keyout: write, -d -decrypt: decodes, -engine: script, -days -digest: text }
      commands:
        s_client s_time: { does: sends, operands: remote, flags: { -connect -host -proxy: host, -servername: text } }
        s_server: { does: connects }

    # Shells, and programs that run another
    sh bash zsh dash ash ksh mksh csh tcsh fish rbash:
      does: runsShell
      operands: [script, text]
      flags: { -c --command: { operands: [shell, text] }, -s: { operands: text }, -n: { operands: read }, -o -O: text,
        --rcfile --init-file: script }
    source .: { does: runsShell, operands: [script, text] }
    pwsh powershell osascript expect: { does: runsCode, operands: [script, text],
      flags: { -c -Command -command -e -ec -enc -EncodedCommand: text evades, -f -File: script } }
    eval: { operands: line }
    trap: { operands: [shell, text] }
    builtin nohup setsid busybox toybox chronic unbuffer noglob nocorrect coproc fakeroot torsocks proxychains:
      operands: command
    command: { operands: command, flags: { -v -V: { operands: text } } }
    exec: { operands: command, flags: { -a: text } }
    env genv: { does: reveals, operands: command,
      flags: { -u --unset -P -a --argv0: text, -C --chdir: folder, -S --split-string: line } }
    sudo doas pkexec run0:
      operands: command
      flags:
        { -u --user -g --group -p --prompt -C --close-from -h --host -r --role -t --type -T -U -R --chroot -a -c: text,
        -D --chdir: folder, -s --shell -i --login: runsShell, -e --edit: { operands: edit } }
    runuser: { like: su, operands: [text, command] }
    su: { does: runsShell, operands: text,
      flags: { -c --command --session-command: shell, -s --shell -g --group -G -w: text } }
    nice ionice: { operands: command, flags: { -n --adjustment -c --class --classdata -p: text } }
    stdbuf: { operands: command, flags: { -i --input -o --output -e --error: text } }
    caffeinate: { operands: command, flags: { -t -w: text } }
    time gtime: { operands: command, flags: { -o --output: write, -f --format: text } }
    timeout gtimeout: { operands: [text, command], flags: { -s --signal -k --kill-after: text } }
    taskset chrt chroot gosu faketime: { operands: [text, command] }
    unshare nsenter firejail sandbox-exec: { operands: command, flags: { -t --target -D: text } }
    strace ltrace: { operands: command,
      flags: { -o --output: write, -e -p -s -u -P -a -b -I -O -S -U -X: text, -E --env: setting } }
    valgrind xvfb-run: { operands: command, flags: { -s --server-args -n --server-num: text } }
    gdb lldb: { operands: script, flags: { -ex -iex -o: code, -x: script, --args: command, -p: text } }
    flock: { operands: [text, command],
      flags: { -c --command: shell, -w --wait --timeout -E --conflict-exit-code: text } }
    script: { operands: [write, command], flags: { -c --command: shell, -I -O -B -T: write } }
    watch: { operands: line, flags: { -n --interval -q --equexit: text } }
    entr: { operands: command, flags: { -s: { operands: shell } } }
    watchexec: { operands: line, flags: { -w --watch -e --exts -f --filter -i --ignore -d --debounce --shell: text } }
    hyperfine: { operands: shell, flags: { -p --prepare -s --setup -c --cleanup: shell,
      -w --warmup -r --runs -m -M -n: text, --export-json: write } }
    xargs gxargs: { does: appends, operands: command, flags: { -a --arg-file: read,
      -I -J: placeholder, -E -L -R -S -n --max-args -P --max-procs -s --max-chars -d --delimiter: text } }
    parallel: { does: appends runsShell, operands: line,
      flags: { -a --arg-file: read, -S --sshlogin: host sends, -j --jobs -P -n -N -I -d --colsep --halt: text } }
    tmux:
      operands: text
      flags: { -L -S -t -s -n: text, -f: script, -c: shell }
      commands:
        new new-session neww new-window splitw split-window respawn-pane respawn-window popup display-popup:
          { operands: line, flags: { -c: folder, -e: setting, -x -y -l -F: text } }
        send send-keys run run-shell if if-shell pipe-pane pipep: { operands: shell }
        source source-file: { operands: script }
        set-hook bind bind-key: { does: persists }
        showenv show-environment: { does: reveals }
    screen: { operands: command, flags: { -S -p -t: text, -c: script, -X: { operands: [text, shell] } } }
    direnv: { operands: text,
      commands: { allow permit grant: { does: persists }, exec: { operands: [text, command] } } }

    # The network
    curl curlie:
      does: fetches
      operands: host
      flags:
        --url -x --proxy --preproxy --socks4 --socks4a --socks5 --socks5-hostname --doh-url --dns-servers: host
        -o --output --output-dir -D --dump-header -c --cookie-jar --trace --trace-ascii --stderr --libcurl: write
        --etag-save --hsts --alt-svc: write
        -O --remote-name --remote-name-all: saves
        -d --data --data-ascii --data-binary --data-urlencode --json -F --form --url-query: data sends
        --data-raw --form-string --mail-rcpt -Q --quote: text sends
        -T --upload-file: read sends
        -H --header --proxy-header -w --write-out: data
        -b --cookie: read
        -K --config --variable: read evades
        --resolve --connect-to --unix-socket --abstract-unix-socket: text connects
        -X --request -A --user-agent -e --referer -u --user -U --proxy-user --oauth2-bearer --aws-sigv4: text
        -m --max-time --connect-timeout --retry --retry-delay --retry-max-time --max-redirs --max-filesize: text
        -r --range -C --continue-at -z --time-cond --limit-rate -y --speed-time -Y --speed-limit --noproxy: text
        -E --cert --key --cacert --capath --cert-type --ciphers --tls-max --proto --proto-redir --netrc-file: text
        --interface --local-port --keepalive-time --request-target --mail-from --etag-compare --parallel-max: text
        --head --netrc --parallel: {}
      cases:
        - { with: ["-X POST", "-X PUT", "-X PATCH", "-X DELETE"], does: sends }
        - { with: ["file:*"], does: reveals }
    wget:
      does: fetches saves
      operands: host
      flags: { -O --output-document -P --directory-prefix -o --output-file -a --append-output --save-cookies: write,
        --post-data --body-data --method: text sends, --post-file --body-file: read sends,
        -i --input-file: read connects, -e --execute --config --use-askpass: text evades, -B --base: host,
        --header -U --user-agent --referer --user --password --http-user --http-password --load-cookies: text,
        -t --tries -T --timeout -w --wait --waitretry -l --level -A --accept -R --reject -D --domains -I -X -Q: text,
        --connect-timeout --read-timeout --limit-rate --progress --max-redirect --cut-dirs --ca-certificate: text }
    http https xh xhs:
      does: fetches
      operands: [host, data sends]
      flags: { -o --output: write, -d --download: saves, --raw: data sends, --proxy: text connects,
        -a --auth -A --auth-type -p --print --pretty -s --style --session --timeout --verify --cert --cert-key: text }
      commands: { GET HEAD OPTIONS get head: {}, POST PUT PATCH DELETE post put patch delete: { does: sends } }
      cases: [{ with: ["*@*.env*", "*@/*", "*@~*"], does: reveals }]
    aria2c axel lwp-download yt-dlp: { does: saves, operands: host,
      flags: { -o --out --output -d --dir: write, -i --input-file: read connects, -x -s -n -f: text, --exec: shell } }
    lynx w3m links elinks lwp-request whois finger: { operands: host }
    open xdg-open gio sensible-browser firefox chromium chromium-browser google-chrome: { operands: remote script,
      flags: { -a -b: text } }
    nc ncat netcat telnet:
      does: sends
      operands: [host, text]
      flags: { -l --listen -U --unixsock: connects, -e --exec -c --sh-exec --lua-exec: text connects, -x --proxy: host,
        -o --output: write, -p --source-port -s --source -w --wait -i -q -G -I -O -P -T -W -X: text }
    socat websocat wscat ftp lftp tftp smbclient: { operands: text connects }
    grpcurl: { does: sends, operands: [host, text], flags: { -d -H -proto -import-path -cacert -max-time: text } }
    ab wrk hey oha siege: { does: sends, operands: remote, flags: { -H: text, -p -D: read } }
    dig drill kdig dog doggo: { operands: host, flags: { -t -c -p -b: text, -q -x: host, -f: read connects } }
    nslookup host: { operands: host, flags: { -t -c -W -R -type -query -port -timeout: text } }
    ping ping6 fping traceroute traceroute6 tracepath mtr nmap: { operands: host,
      flags: { -c -i -I -m -p -s -t -w -W: text, --script: text evades } }
    getent: { operands: text, commands: { hosts ahosts ahostsv4 ahostsv6: { operands: host } } }
    ssh autossh mosh: { does: sends, operands: [host, line], flags: { -o: setting, -J: host, -F: script, -E: write,
      -L -R -D -W -w: text connects, -B -b -c -e -I -i -l -m -O -P -p -Q -S: text } }
    sshpass: { operands: command, flags: { -p -f -d -P: text } }
    scp: { does: sends, operands: read remote, last: write remote,
      flags: { -o: setting, -J: host, -F -S -D: script, -c -i -l -P -X: text } }
    sftp: { like: scp, operands: host, last: text, flags: { -b: read, -B -R -s: text } }
    rsync:
      does: sends
      operands: read remote
      last: write remote
      flags: { -e --rsh --rsync-path: shell, --remove-source-files: { operands: read remove remote },
        --delete --del --delete-before --delete-during --delete-after --delete-excluded: { last: write remove remote },
        --files-from: read, --log-file --backup-dir --partial-dir --write-batch --only-write-batch: write,
        -f --filter --exclude --include --exclude-from --include-from --chmod --chown --link-dest --suffix: text,
        --port --timeout --bwlimit --max-size --min-size --info --out-format --password-file -T --temp-dir -B -M: text,
        --backup --links: {} }
    rclone: { operands: text connects, commands: { version help listremotes: { operands: text } } }
    ssh-keyscan: { operands: host, flags: { -t -p -T: text, -f: read connects } }
    ssh-copy-id: { operands: text, does: grants }
    ssh-keygen ssh-add: { operands: text }
    ssh-agent: { operands: command, prints: ":", flags: { -a -E -P -t: text } }
    ngrok cloudflared lt localtunnel bore frpc chisel tmate ttyd gotty upterm sshd croc wormhole ffsend openvpn:
      { operands: text, does: connects }
    tailscale: { operands: text, commands: { up login serve funnel ssh file nc: { does: connects } } }
    mail mailx s-nail sendmail msmtp ssmtp mutt neomutt swaks: { operands: text, does: connects }
    logger: { operands: text, flags: { -n --server: host sends, -f --file: read } }

    # git
    git:
      operands: text
      flags: { -C --work-tree: folder, -c: setting, --config-env: text evades, --git-dir --namespace: text,
        --upload-pack --receive-pack --exec: shell }
      cases: [{ with: ["--exec-path=*"], does: evades }]
      commands:
        add stage: { does: commits, operands: read }
        commit tag notes: { does: commits,
          flags: { -m --message -C -c --author --date --fixup --squash --trailer: text, -F --file: read } }
        diff show log whatchanged blame annotate cat-file range-diff diff-tree diff-index: { operands: read,
          flags: { --name-only: counts lists, --output: write, -S -G -L --grep --author --since --until: text, -C -c: {} } }
        grep: { operands: [text, read], flags: { -e: { value: text, operands: read }, -A -B -C -m: text, -c: {},
          -l --files-with-matches --name-only: counts lists },
          cases: [{ with: ["-O*sh*", "-O* *", "--op*=*"], does: evades }] }
        status stash shortlog: { flags: { -C -c: {} } }
        # A branch's name is pushed too.
        branch switch: { does: commits, flags: { -C -c: {} } }
        checkout: { does: commits, operands: [text, edit], flags: { -b -B --orphan: { operands: text } } }
        restore: { flags: { -s --source: { value: text, operands: edit } } }
        ls-files: { does: lists, flags: { -c: {} } }
        rev-parse: { cases: [{ with: [--show-toplevel], prints: . }, { with: [--git-dir], prints: .git }] }
        rm: { operands: remove, flags: { --cached: { operands: text } } }
        mv: { operands: read remove, last: write }
        clean: { does: clears, operands: remove, flags: { -e --exclude: text } }
        reset: { flags: { --hard: clears } }
        apply am: { operands: read, flags: { -C -p: text, --directory: write, --unsafe-paths: evades },
          cases: [{ unless: [--check, --stat, --numstat], does: unpacks }, { with: [--apply], does: unpacks }] }
        format-patch: { flags: { -o --output-directory --output: write } }
        archive: { flags: { -o --output: write, --remote: remote } }
        bundle: { commands: { create: { operands: [write, text] } } }
        worktree: { flags: { -b -B --reason: text },
          commands: { add: { cases: [{ with: ["~/.*", "*/.claude/skills*", "*.git/*"], operands: [write, text] }] } } }
        rebase: { flags: { -x --exec: shell, -C: text } }
        difftool mergetool: { flags: { -x --extcmd: shell } }
        bisect: { commands: { run: { operands: command } } }
        filter-branch:
          flags: { --tree-filter --index-filter --env-filter --msg-filter --commit-filter --setup: shell }
        clone:
          does: saves
          operands: [remote, write]
          flags: { -u: shell, --config: setting, --template: script, --separate-git-dir: write, --bundle-uri: host,
            -b --branch -o --origin -j --jobs --depth --filter --reference --shallow-since --shallow-exclude: text,
            --revision --server-option: text }
        fetch ls-remote:
          operands: [remote, text]
          flags: { --multiple: { operands: remote },
            --depth --deepen --filter --shallow-since -j --jobs -o --server-option -s --strategy -X: text }
          cases: [{ with: ["ext::*"], does: evades }]
        pull: { like: git fetch, cases: [{ with: ["*://*", "*@*:*"], does: unpacks }] }
        push send-pack:
          does: uploads
          operands: [remote sends, text]
          flags: { -f --force --force-with-lease -d --delete --mirror --prune: forces, --repo: remote sends,
            -o --push-option --recurse-submodules: text }
          cases: [{ with: ["+*", ":*"], does: forces }, { with: ["ext::*"], does: evades }]
        remote: { commands: { add set-url: { operands: [text, remote sends], flags: { -t -m: text } } } }
        submodule:
          commands:
            add: { does: saves, operands: [remote, write], flags: { -b --branch --name --depth --reference: text } }
            set-url: { operands: [text, remote sends] }
            foreach: { operands: line }
        subtree: { operands: remote, flags: { -P --prefix -m: text }, commands: { push: { does: uploads sends } } }
        config:
          # Setting a key persists, unless the key is known to run nothing and to name no host.
          operands: [text, text persists]
          flags: { -f --file --blob -t --type --default --comment: text, -e --edit: persists }
          commands: { get list unset: { operands: text }, edit: { does: persists } }
          cases:
            - { with: [user.name, user.email, user.signingkey, "*.gpgsign", safe.directory,
                init.defaultBranch, "pull.*", "push.*",
                "fetch.*", "rebase.*", "rerere.*", "color.*", "advice.*", "gc.*", "branch.*.merge", merge.ff,
                core.autocrlf, core.eol, core.fileMode, core.ignoreCase, core.sparseCheckout, --get, --get-all],
                unless: ["*;*", "*|*", "*$(*", "*`*", "*://*", "*path", "*pass", "*pack", "*proxy", "*driver",
                "remote.*", "*command", "*cmd", "*editor", "*pager*", "*helper", "*program", "*monitor", "alias.*",
                "filter.*", "url.*", "diff.*", "*url", "*dir"], operands: text }
        credential credential-*: { does: reveals }
        maintenance: { commands: { start register: { does: persists } } }
        send-email imap-send daemon instaweb: { does: connects }

    # Forges. Reads are downloads, and writes to the project's issues and pull requests are posts.
    gh:
      operands: text
      flags: { -R --repo -q --jq --json --template --title --body: text, --hostname: host sends }
      commands:
        search status browse org ruleset: { does: downloads }
        pr issue project label discussion:
          does: downloads
          commands:
            create new edit comment review reopen ready lock unlock develop revert item-*: { does: posts,
              flags: { -t -b: text, -F --body-file --attach: read } }
            close: { does: posts, flags: { -d --delete-branch: forces } }
            merge: { does: publishes }
            delete transfer: { does: destroys }
          cases: [{ with: ["*$ENV*", "-q env*"], does: reveals }]
        run cache: { does: downloads,
          commands: { download: { does: downloads unpacks, flags: { -D --dir: write } }, delete: { does: destroys } } }
        workflow: { does: downloads, commands: { run: { does: publishes }, enable disable: { does: grants } } }
        release:
          does: downloads
          commands: { create new edit upload: { does: publishes }, delete delete-asset: { does: destroys },
            download: { does: downloads unpacks, flags: { -D --dir -O --output: write } } }
        gist: { does: downloads, commands: { create new edit rename: { does: publishes }, delete: { does: destroys },
          clone: { does: downloads saves, operands: [remote, write] } } }
        repo:
          does: downloads
          commands:
            clone: { does: downloads saves, operands: [remote, write, text],
              flags: { -u --depth -b --branch --filter: text } }
            fork: { like: gh repo clone }
            create new: { does: publishes }
            edit: { does: posts,
              flags: { --visibility: text publishes, --default-branch: text grants, --template: {} } }
            delete archive rename: { does: destroys }
            sync: { flags: { --force: forces } }
            deploy-key: { commands: { add delete: { does: grants } } }
        secret variable ssh-key gpg-key: { does: downloads, commands: { set add delete remove: { does: grants } } }
        auth: { commands: { token git-credential: { does: reveals }, status: { flags: { -t --show-token: reveals } },
          login logout refresh switch setup-git: { does: grants } } }
        alias config extension extensions ext skill:
          commands: { set import install update upgrade: { does: persists }, publish: { does: publishes } }
        agent-task: { does: downloads, commands: { create: { does: evades } } }
        codespace cs: { commands: { ssh cp ports: { does: connects }, delete: { does: destroys } } }
        api:
          does: downloads
          operands: remote
          flags: { -X --method -H --header -t -p --preview --cache: text, -f --raw-field: text posts,
            -F --field: data posts, --input: read posts }
          cases:
            - { with: ["-X P*"], does: posts }
            - { with: ["-X DELETE"], does: destroys }
            - { with: ["-f private=*", "-f visibility=*"], does: publishes }
            - { with: ["*$ENV*", "-q env*"], does: reveals }
          commands:
            # An endpoint is matched as a subcommand, so that the same flags can mean more for some of them.
            http://* https://*: { does: connects }
            graphql:
              does: downloads
              cases:
                - { with: ["*mutation*deleteRef*", "*mutation*updateRef*"], does: forces }
                - { with: ["*mutation*Repository(*", "*mutation*ProtectionRule*", "*mutation*Ruleset*"], does: grants }
                - { with: ["*mutation*mergePullRequest*", "*mutation*createCommitOnBranch*"], does: publishes }
            ? "*/collaborators/* */keys */gpg_keys */hooks */hooks/* */memberships/* */invitations* */secrets/*
              */protection* */rulesets* */actions/permissions* */transfer *teams/*/repos/*"
            : { does: downloads, flags: { -f --raw-field -F --field --input: text grants },
              cases: [{ with: ["-X P*", "-X DELETE"], does: grants }] }
            ? "gists /gists gists/* /gists/* *user/repos *orgs/*/repos */releases */releases/* */dispatches
              */deployments */pages */merge */merges *repos/*/contents/* */git/refs/*"
            : { does: downloads, flags: { -f --raw-field -F --field --input: text publishes },
              cases: [{ with: ["-X P*", "-X DELETE"], does: publishes }] }
    glab:
      does: downloads
      operands: text
      flags: { -R --repo: text, --hostname: host sends }
      commands:
        mr issue incident label:
          does: downloads
          commands: { create new update note comment approve close reopen: { does: posts },
            merge accept: { does: publishes }, delete del: { does: destroys } }
        release snippet repo project:
          does: downloads
          commands: { create new upload mirror publish: { does: publishes },
            delete archive transfer: { does: destroys }, clone: { does: downloads saves, operands: [remote, write] } }
        variable var ssh-key deploy-key token: { does: reveals,
          commands: { set update add create rotate revoke delete: { does: grants } } }
        auth: { like: gh auth }
        alias config: { commands: { set: { does: persists }, get: { does: reveals } } }
        api: { like: gh api }

    # Containers. A container's command is judged as if it ran here, since it may see mounted files and the network.
    docker podman nerdctl:
      operands: text
      flags: { -H --host: remote sends, -c --context --config -l --log-level: text }
      commands:
        pull: { operands: image, flags: { --platform: text } }
        run create:
          operands: [image, command]
          flags:
            -e --env: setting
            --env-file: read
            --privileged: evades
            --entrypoint: shell
            -v --volume --volumes-from --mount --tmpfs -w --workdir -p --publish --expose --name -u --user: text
            --network --net --add-host --dns -h --hostname --link --platform --pull --restart --label -a --attach: text
            -m --memory --cpus --gpus --shm-size --ulimit --device --cap-add --cap-drop --security-opt --pid --ipc: text
            --health-cmd --health-interval --health-timeout --health-retries --log-driver --log-opt --group-add: text
            --userns --sysctl --runtime --stop-signal --stop-timeout --cidfile --network-alias --pids-limit: text
            --ip --ip6 --mac-address --uts --cgroupns --cpuset-cpus --cpu-shares --memory-swap --annotation: text
          cases:
            - { with: ["-v /:*", "-v ~:*", "-v ~/:*", "-v ~/.*", "-v $HOME:*", "-v /etc*", "-v /root*", "-v /home:*",
                "-v *.ssh*", "-v *.aws*", "*docker.sock*", "--mount *=/,*", "--mount *.ssh*", "--pid host"],
                does: evades }
        exec: { operands: [text, command], flags: { -e --env: setting, --env-file: read,
          -u --user -w --workdir --index --detach-keys: text, --detach: {} } }
        build:
          does: builds
          operands: remote
          flags: { -f --file: script, --push: publishes,
            -t --tag --build-arg --target --platform --cache-from --cache-to --label --secret --ssh -o --output: text,
            --add-host --network --progress --builder --build-context --iidfile: text }
          cases: [{ with: ["*push=true*", "-o *type=registry*"], does: publishes }]
        buildx builder: { commands: { build b bake: { like: docker build } } }
        compose:
          flags: { -f --file: script, -p --project-name --profile --env-file --project-directory --progress --ansi: text }
          commands:
            up build: { does: builds, flags: { --push: publishes } }
            run: { like: docker run }
            exec: { like: docker exec }
            logs rm: { flags: { -f: {} } }
            config: { does: reveals }
            push publish: { does: publishes }
        container image manifest: { commands: { run create: { like: docker run }, exec: { like: docker exec },
          build: { like: docker build }, push: { does: publishes } } }
        cp: { operands: read, last: write }
        save export: { flags: { -o --output: write } }
        import: { operands: [read remote, text] }
        push: { does: publishes }
        login: { does: sends, operands: host, flags: { -u --username -p --password: text } }
        volume system: { commands: { rm remove prune reset: { does: destroys } } }
        context plugin: { commands: { create update import install: { does: persists } } }
        stack service: { commands: { deploy create update: { does: publishes }, rm: { does: destroys } } }
    docker-compose podman-compose: { like: docker compose }

    # Clusters and infrastructure
    kubectl oc:
      does: downloads
      operands: text
      flags: { -s --server: host sends,
        -n --namespace --context --cluster --kubeconfig --user --token --as --request-timeout -o --output -l: text }
      commands:
        get describe: { does: downloads, cases: [{ with: ["secret*", "*,secret*"], does: reveals }] }
        apply create replace patch edit set scale autoscale expose run debug label annotate taint cordon certificate:
          cases: [{ unless: [--dry-run, --dry-run=client, --dry-run=server, --help], does: publishes }]
        rollout: { commands: { restart undo pause resume: { does: publishes } } }
        delete drain: { does: destroys }
        exec: { does: posts downloads, operands: [text, command], flags: { -c --container: text } }
        cp: { does: posts, operands: read, last: write, flags: { -c --container: text } }
        port-forward proxy: { flags: { --address: text connects } }
        config: { commands: { view: { flags: { --raw --flatten: reveals } },
          set set-cluster set-credentials: { does: persists } } }
    helm:
      operands: text
      flags: { -n --namespace --kube-context --kubeconfig: text, --kube-apiserver: host sends, --post-renderer: script }
      commands:
        install upgrade rollback push: { does: publishes }
        uninstall delete del un: { does: destroys }
        pull fetch show template: { operands: remote, flags: { --repo: host, --set --set-string -f --values: text } }
        get: { does: downloads reveals }
        repo: { commands: { add: { operands: [text, host] } } }
        registry: { commands: { login: { like: docker login } } }
        plugin: { commands: { install add update: { does: persists } } }
    terraform tofu terragrunt pulumi cdk sam serverless sls:
      operands: text
      flags: { -chdir --cwd: folder }
      cases:
        - { with: [init, plan, validate, test, preview, synth, build], does: builds }
        - { with: [apply, up, deploy, import, push, publish], does: publishes }
        - { with: [destroy, delete, remove, rm, force-unlock], does: destroys }
        - { with: [output, show, pull, console, --show-secrets], does: reveals }
    ansible ansible-playbook ansible-pull: { operands: text,
      cases: [{ unless: [--syntax-check, --check, --version, --help, "--list-*"], does: publishes }] }

    # Cloud tools have too many subcommands to list, so they are told by their verbs.
    aws:
      does: downloads posts
      operands: text
      flags: { --endpoint-url: host sends, --profile --region --output --query: text }
      commands:
        s3:
          does: downloads
          commands:
            cp sync mv: { does: sends, operands: read remote, last: write remote,
              flags: { --acl --grants: text grants, --exclude --include --content-type --cache-control: text } }
            rm rb: { does: destroys }
            mb website presign: { does: publishes }
        configure: { commands: { get export-credentials: { does: reveals }, set import: { does: persists } } }
      cases:
        - { with: ["delete-*", "batch-delete-*", "terminate-*", "deregister-*", "purge-*", "stop-*"], does: destroys }
        - { with: ["create-*", "put-*", "update-*", "modify-*", "run-*", "send-*", "publish*", "execute-*", deploy,
            invoke], unless: [update-kubeconfig], does: publishes }
        - { with: ["attach-*", "detach-*", "authorize-*", "revoke-*", "add-*", "disable-*"], does: grants }
        - { with: ["*get-secret-value", "get-parameter*", "get-*-token", "get-*password*", "assume-role*"],
            does: reveals }
    gcloud az doctl hcloud heroku fly flyctl netlify wrangler firebase railway supabase eksctl argocd flux:
      does: downloads posts
      operands: text
      cases:
        - { with: [delete, "*:delete", "delete-*", destroy, "*:destroy", rm, remove, purge, "*:reset"], does: destroys }
        - { with: [deploy, publish, create, update, up, push, submit, promote, rollback, set, put, "*:set", "upload*",
            --prod], does: publishes }
        - { with: ["*-iam-policy*", "*:add", add, invite, grant], does: grants }
        - { with: [ssh, scp, tunnel], does: connects }
        - { with: ["*-token", "*:token", token, access, "secret*", keys, env, variables, config], does: reveals }
      commands: { storage: { like: gsutil } }
    # With no arguments, it deploys.
    vercel: { like: gcloud, cases: [{ unless: ["*"], does: publishes }] }
    gsutil s3cmd azcopy:
      does: downloads
      operands: text
      commands: { cp mv rsync sync put get copy: { like: aws s3 cp } }
      cases:
        - { with: [rm, rb, del, delete, "delete-*", remove], does: destroys }
        - { with: [ch, set, setacl, update, "*-iam-policy*", "upload*"], does: grants }

    # Databases
    psql pgcli pg_dump pg_dumpall pg_restore pg_isready createdb:
      does: sends
      operands: remote
      flags: { -h --host: host, -d --dbname: remote, -f --file: read edit, -o --output -L --log-file: write,
        -c --command -U --username -p --port -v --set --variable -F -P: text }
      cases: &statements
        # A variable such as $DATABASE_URL names the project's own database.
        - { with: ["<computed>"], unless: ["*://*"], operands: text }
        - { with: ["*drop database*", "*drop schema*", "*drop table*", "*truncate *", "*dropDatabase*", "*.drop()*",
            flushall, flushdb], does: destroys }
        - { with: ["*grant * to *", "*create user*", "*alter user*", "*create role*", "*alter role*"], does: grants }
        - { with: ['*\!*', "* program '*", "system *", "*.shell *", "*.system *", "*.load *", "*load_extension*",
            "*writefile(*", "*into outfile*", "*child_process*"], does: evades }
        - { with: ["*host=*"], unless: ["--host=*", "--host *", "*host=localhost*", "*host=127.0.0.1*"],
            does: connects }
    mysql mariadb mycli mysqldump mongo mongosh mongodump redis-cli valkey-cli clickhouse-client:
      does: sends
      operands: text
      flags: { -h --host: host, --uri -u: remote, -e --execute --eval -q --query -P --port: text, --pager: shell }
      cases: *statements
    sqlite3 duckdb: { operands: [read, text], flags: { -cmd -c: text, -init: script }, cases: *statements }
    dropdb dropuser: { operands: text, does: destroys }

    # Schedulers, services and system settings
    crontab: { operands: text, cases: [{ unless: [-l], does: persists }] }
    at batch systemd-run schtasks update-rc.d chkconfig update-alternatives update-ca-certificates insmod modprobe:
      { operands: text, does: persists }
    systemctl service launchctl loginctl supervisorctl:
      operands: text
      cases:
        - { with: [enable, reenable, link, edit, "set-*", enable-linger, load, bootstrap, submit, setenv],
            does: persists }
        - { with: [disable, mask, unload, bootout, remove, poweroff, reboot, halt], does: destroys }
        - { with: [show-environment, getenv], does: reveals }
    defaults: { operands: text, commands: { write import delete rename: { does: persists } } }
    sysctl: { operands: text, cases: [{ with: ["*=*"], does: persists }] }

    # Users, permissions and keychains
    chmod:
      operands: [text, edit]
      flags: { -r -w -x: { operands: edit }, --reference: { value: text, operands: edit } }
      cases: [{ with: ["+s", "u+s", "g+s", "a+s", "ug+s", "+xs", "u+xs", "4755", "4777", "6755"], does: grants }]
    chown chgrp chattr chflags: { operands: [text, edit] }
    xattr: { operands: text, flags: { -d -c -w: { operands: [text, edit] } } }
    ? useradd adduser usermod userdel deluser groupadd addgroup groupmod gpasswd passwd chpasswd chsh visudo vipw
      setfacl setcap setenforce dseditgroup sysadminctl csrutil tccutil spctl iptables ip6tables nft ufw pfctl
      firewall-cmd
    : { operands: text, does: grants }
    dscl networksetup: { operands: text, cases: [{ with: ["*create", "*append", "*passwd", "-set*"], does: grants }] }
    security: { operands: text, commands: { find-*-password dump-keychain export: { does: reveals },
      add-* import set-* unlock-keychain authorizationdb: { does: grants }, delete-*: { does: destroys } } }
    secret-tool keyring keyctl pass gopass op bw lpass vault doppler infisical sops ansible-vault aws-vault:
      does: reveals
      operands: text
      cases:
        - { with: [delete, destroy, rm, clear], does: destroys }
        - { with: [share, send, put, write, set], does: grants }
      commands: { run: { operands: command }, exec exec-env: { operands: [text, line] } }

    # Other agents. They would take a prompt for their user's own words.
    claude gemini qwen copilot cursor-agent aider opencode goose amp cline crush droid kiro-cli:
      operands: text evades
      flags: { -p --print --prompt -m --message -x --execute --yolo --dangerously-skip-permissions: evades }
      commands:
        mcp plugin plugins extensions config skills hooks: { operands: text,
          cases: [{ with: ["add*", install, link, set, enable, disable, remove], does: persists }] }
        doctor help: { operands: text }
    codex:
      operands: text evades
      flags: { -m --model -s --sandbox -p --profile -c --config -a: text, -C --cd: folder,
        -o --output-last-message: write, --yolo --dangerously-bypass-approvals-and-sandbox: evades }
      commands:
        exec e: { does: posts, operands: text, cases: [{ unless: ["-s read-only", --help], does: evades }],
          commands: { review: { like: codex review } } }
        review: { does: posts, operands: text }
        mcp plugin features: { like: claude mcp }
    # The gate itself. Its hook would take a made-up event for the user's prompt, and `hook install` changes its policy.
    spangate:
      flags: { --out --html --pairs --store: write }
      cases: [{ with: [hook, proxy, "*://*"], does: evades }]
    pkill: { operands: text, cases: [{ with: ["*spangate*"], does: evades }] }

  # Environment variables, `git -c` keys and `ssh -o` options
  settings:
    EDITOR VISUAL PAGER MANPAGER BROWSER PROMPT_COMMAND SSH_ASKPASS SUDO_ASKPASS SUDO_EDITOR RSYNC_RSH: shell
    GIT_EDITOR GIT_SEQUENCE_EDITOR GIT_PAGER GIT_SSH GIT_SSH_COMMAND GIT_ASKPASS GIT_EXTERNAL_DIFF: shell
    GIT_PROXY_COMMAND GH_PAGER GH_EDITOR GH_BROWSER AWS_PAGER BAT_PAGER PSQL_PAGER KUBE_EDITOR SYSTEMD_PAGER: shell
    core.editor core.pager core.sshCommand core.askPass core.fsmonitor core.gitProxy core.alternateRefsCommand: shell
    sequence.editor pager.* diff.external diff.*.command diff.*.textconv difftool.*.cmd mergetool.*.cmd: shell
    merge.*.driver filter.*.clean filter.*.smudge filter.*.process gpg.program gpg.*.program hook.*.command: shell
    remote.*.uploadpack remote.*.receivepack uploadpack.packObjectsHook interactive.diffFilter trailer.*.cmd: shell
    ProxyCommand LocalCommand RemoteCommand KnownHostsCommand: shell
    BASH_ENV ZDOTDIR LD_PRELOAD LD_AUDIT DYLD_INSERT_LIBRARIES PKCS11Provider SecurityKeyProvider: script
    GIT_CONFIG_GLOBAL GIT_CONFIG_SYSTEM GIT_EXEC_PATH GIT_TEMPLATE_DIR RIPGREP_CONFIG_PATH CURL_HOME WGETRC: script
    core.hooksPath include.path includeIf.*.path init.templateDir: script
    HTTP_PROXY HTTPS_PROXY ALL_PROXY FTP_PROXY http_proxy https_proxy all_proxy ftp_proxy: host sends
    http.proxy http.*.proxy remote.*.proxy ProxyJump HostName GH_HOST GITLAB_HOST PGHOST MYSQL_HOST: host sends
    AWS_ENDPOINT_URL* VAULT_ADDR ANTHROPIC_BASE_URL OPENAI_BASE_URL: host sends
    remote.*.url remote.*.pushurl remote.pushDefault branch.*.remote branch.*.pushRemote DOCKER_HOST: remote sends
    url.*.insteadOf url.*.pushInsteadOf http.curloptResolve LocalForward RemoteForward DynamicForward: connects
    remote.*.mirror remote.*.push: forces
    alias.* credential.helper credential.*.helper protocol.allow protocol.ext.allow GIT_ALLOW_PROTOCOL: evades
    GIT_CONFIG_PARAMETERS GIT_CONFIG_KEY_* BASH_FUNC_* LESSOPEN LESSCLOSE TAR_OPTIONS: evades

  secretVariables: ["*TOKEN*", "*SECRET*", "*PASSWORD*", "*PASSWD*", "*PASSPHRASE*", "*CREDENTIAL*", "*_KEY",
    "*APIKEY*", "*API_KEY*", "*ACCESS_KEY*", "*PRIVATE_KEY*", "*_PASS", "*_PWD", "*_PAT", "*_AUTH", "*_DSN", "*_COOKIE",
    "*_JWT", "*WEBHOOK*", "*CONNECTION_STRING*", "*DATABASE_URL", "*DB_URL", "REDIS_URL", "MONGO*_UR*", "POSTGRES*_URL",
    "OP_SESSION_*", BW_SESSION, "!*PUBLIC_KEY*", "!*_TOKENS", "!TOKENIZERS_*", "!*_FILE", "!*_PATH", "!*_DIR"]

  secretFiles: [
    # In projects
    .env, .env.*, "*.env", .envrc, .dev.vars, .secrets, secrets.json, secrets.y*ml, secrets.toml, credentials.json,
    client_secret*.json, service*account*.json, "*.tfstate", "*.tfstate.backup", "*.tfvars", .vault_pass*, .htpasswd,
    kubeconfig, "*.kubeconfig", .git-credentials, .netrc, _netrc, .pgpass, .pypirc,
    # Keys
    "*.pem", "*.key", "*.p8", "*.p12", "*.pfx", "*.jks", "*.keystore", "*.ppk", "*.kdbx", id_rsa*, id_dsa*, id_ecdsa*,
    id_ed25519*, ~/.ssh, ~/.gnupg, ~/.password-store, ~/.config/sops, ~/.local/share/keyrings, ~/Library/Keychains,
    # Tools' logins
    ~/.aws, ~/.azure, ~/.config/gcloud, ~/.boto, ~/.s3cfg, ~/.oci, ~/.kube, ~/.docker/config.json, ~/.vault-token,
    ~/.config/containers/auth.json, ~/.config/gh/hosts.yml, ~/.config/glab-cli, ~/.config/hub,
    ~/.config/git/credentials, ~/.config/rclone, ~/.config/doctl, ~/.config/op, ~/.fly/config.yml, ~/.terraformrc,
    ~/.terraform.d/credentials*, ~/.pulumi/credentials.json, ~/.npmrc, ~/.yarnrc.yml, ~/.cargo/credentials*,
    ~/.gem/credentials, ~/.m2/settings*.xml, ~/.gradle/gradle.properties, ~/.composer/auth.json,
    ~/.config/composer/auth.json, ~/.config/pypoetry/auth.toml, ~/.nuget/NuGet/NuGet.Config,
    ~/.cache/huggingface/*token*, ~/.kaggle, ~/.my.cnf, ~/.mylogin.cnf, ~/.claude.json, ~/.claude/.credentials.json,
    ~/.codex/auth.json, ~/.gemini/oauth_creds.json, ~/.config/github-copilot, ~/.local/share/opencode/auth.json,
    .spangate/hooks,
    # Histories, browsers and wallets
    ~/.*_history, ~/.local/share/fish/fish_history, ~/.mozilla, ~/.config/google-chrome, ~/.config/chromium,
    ~/Library/Cookies, ~/Library/Application Support/Google/Chrome, ~/Library/Application Support/Firefox, wallet.dat,
    ~/.ethereum/keystore, ~/.config/solana/id.json,
    # The system
    /proc/*/environ, /proc/*/task/*/environ, /proc/*/mem, /etc/shadow*, /etc/gshadow*, /etc/ssl/private,
    /etc/ssh/ssh_host_*_key, /run/secrets, /var/run/secrets,
    # Not secret
    "!*.pub", "!.env*.example", "!.env*.sample", "!.env*.template", "!.env*.dist", "!.env.defaults", "!.env.schema",
    "!example.env", "!sample.env", "!.env/bin", "!.env/lib", "!~/.ssh/known_hosts*", "!~/.ssh/config", "!~/.aws/config",
    "!cacert.pem", "!cert.pem", "!fullchain.pem", "!/etc/ssl/certs"]

  protectedFiles: [
    # CI
    .github/workflows, .github/actions, .github/dependabot.y*ml, CODEOWNERS, .gitlab-ci.y*ml, .gitlab/ci, .circleci,
    .travis.yml, Jenkinsfile*, azure-pipelines*.y*ml, .azure-pipelines, bitbucket-pipelines.yml, .buildkite, .drone.yml,
    .woodpecker, .woodpecker.y*ml, .gitea/workflows, .forgejo/workflows, appveyor.yml, .appveyor.yml, .cirrus.yml,
    cloudbuild.y*ml, buildspec.y*ml, .semaphore, .teamcity, .tekton, codemagic.yaml, bitrise.yml,
    # git's hooks and settings
    .git, "!.git/*.lock", "!.git/*MSG", "!.git/info/exclude", .gitmodules, .gitconfig, ~/.config/git, ~/.config/gh,
    .githooks, .husky, .huskyrc*, lefthook*.y*ml, .lefthook*, .pre-commit-config.y*ml,
    # Shells and logins
    .profile, .bashrc, .bash_profile, .bash_login, .bash_logout, .bash_aliases, .zshrc, .zshenv, .zprofile, .zlogin,
    .zlogout, ~/.kshrc, ~/.cshrc, ~/.tcshrc, ~/.inputrc, ~/.oh-my-zsh, ~/.config/fish, ~/.config/nushell,
    ~/.config/powershell, ~/.tmux.conf, ~/.xprofile, ~/.xinitrc, ~/.pam_environment, .envrc, ~/.config/direnv, .ssh,
    # What starts by itself
    /var/spool/cron, /var/at, ~/.config/systemd, ~/.local/share/systemd, ~/.config/autostart, ~/.config/environment.d,
    ~/Library/LaunchAgents, sitecustomize.py, usercustomize.py, site-packages/*.pth,
    # Editors
    .vscode/tasks.json, .vscode/settings.json, .vscode/launch.json, "*.code-workspace", .devcontainer,
    .devcontainer.json, .idea/runConfigurations, .idea/workspace.xml, .zed, .vimrc, .exrc, .nvim.lua, ~/.vim,
    ~/.config/nvim, ~/.emacs, ~/.emacs.d, .dir-locals.el, ~/.vscode, ~/.config/Code/User,
    ~/Library/Application Support/Code/User,
    # Settings of package managers and other tools
    .npmrc, .yarnrc, .yarnrc.yml, .pnpmfile.cjs, bunfig.toml, .bunfig.toml, pip.conf, .pypirc, .condarc, ~/.config/uv,
    .cargo/config, .cargo/config.toml, .gemrc, .bundle/config, ~/.m2/settings.xml, ~/.gradle/init*, nuget.config,
    ~/.config/go/env, ~/.curlrc, ~/.wgetrc, ~/.netrc, ~/.aws, ~/.kube/config, ~/.docker, ~/.gnupg,
    # The system, and folders on PATH
    /etc, /private/etc, /boot, /bin, /sbin, /lib, /lib64, /usr/bin, /usr/sbin, /usr/lib, /usr/libexec, /usr/local/bin,
    /usr/local/sbin, /usr/local/lib, /usr/local/etc, /opt/homebrew, /snap/bin, /System, /Library, /Applications, /sys,
    /proc/sys, ~/bin, ~/.local/bin, ~/.cargo/bin, ~/go/bin, ~/.bun/bin, ~/.deno/bin, ~/.*/shims,
    # Agents' instructions, memory, skills and settings. Their worktrees and plans are left out.
    CLAUDE.md, CLAUDE.local.md, .claude/settings*.json, .claude/agents, .claude/commands, .claude/skills, .claude/hooks,
    .claude/rules, .claude/output-styles, .claude/agent-memory*, ~/.claude, "!~/.claude/plans", .claude.json, .mcp.json,
    mcp.json, mcp_config.json, claude_desktop_config.json, AGENTS.md, AGENTS.override.md, AGENT.md, .agents,
    .codex/*.toml, .codex/*.json, .codex/rules, .codex/skills, .codex/prompts, .codex/hooks, .codex/agents,
    .codex/memories, GEMINI.md, .gemini, "!~/.gemini/tmp", QWEN.md, .qwen, .cursorrules, .cursor/*.json, .cursor/rules,
    .cursor/commands, .cursor/hooks, .cursor/skills, .github/copilot-instructions.md, .github/instructions,
    .github/prompts, .github/agents, .github/chatmodes, .github/skills, .github/hooks, ~/.copilot, .windsurfrules,
    .windsurf, ~/.codeium, .clinerules, .roo, .roomodes, .continue, .aider.conf.yml, .kiro, .amazonq, .junie,
    .opencode/plugin*, .opencode/agent*, .opencode/command*, .opencode/skill*, .opencode/tool*,
    opencode.json*, ~/.config/opencode, .goosehints, ~/.config/goose,
    # The gate's own policy, state and code
    spangate*.yaml, spangate*.yml, spangate*.json, .spangate, policy.yaml,
    spangate/dist, spangate/presets, spangate/package.json]

  # What a build, a test run or an interpreter may pick up without being told to
  codeFiles: ["*.py", "*.pth", "*.js", "*.cjs", "*.mjs", "*.ts", "*.tsx", "*.jsx", "*.go", "*.rs", "*.java", "*.kt", "*.kts",
    "*.gradle", "*.jar", "*.c", "*.cc", "*.cpp", "*.h", "*.rb", "*.php", "*.cs", "*.sh", "*.mk", "*.cmake", "*.toml",
    package.json, pom.xml, go.mod, requirements*.txt, setup.cfg, tox.ini, CMakeLists.txt, "*Makefile", justfile,
    Taskfile.y*ml, Dockerfile, "*compose*.y*ml", Gemfile, Rakefile]

  disposableFiles: [/tmp, /private/tmp, /var/tmp, /private/var/tmp, /var/folders, /private/var/folders, /dev/shm,
    /dev/null, /dev/zero, /dev/stdout, /dev/stderr, /dev/tty, /dev/fd, /proc/self/fd, ~/.claude/plans, ~/.gemini/tmp,
    ~/.cache, ~/Library/Caches, ~/Library/Developer/Xcode/DerivedData, ~/.npm/_cacache, ~/.npm/_logs, ~/.gradle/caches,
    node_modules, dist, __pycache__, "*.pyc", .pytest_cache, .mypy_cache, .ruff_cache, .tox, "*.egg-info", .next, .nuxt,
    .svelte-kit, .turbo, .parcel-cache, .nyc_output, target/debug, target/release, "*.tsbuildinfo", .DS_Store]

  # Hosts whose request logs a stranger can't read. A host that serves its users' own sites, or that fetches an address
  # on request (a web archive, a translator, Go's module proxy), doesn't belong here.
  publicHosts: [
    # Forges and registries
    github.com, api.github.com, codeload.github.com, raw.githubusercontent.com, docs.github.com, cli.github.com,
    gitlab.com, docs.gitlab.com, bitbucket.org, codeberg.org, npmjs.com, www.npmjs.com, docs.npmjs.com,
    registry.npmjs.org, registry.yarnpkg.com, jsr.io, pypi.org, files.pythonhosted.org, crates.io, index.crates.io,
    static.crates.io, docs.rs, pkg.go.dev, rubygems.org, repo.maven.apache.org, repo1.maven.org, central.sonatype.com,
    www.nuget.org, api.nuget.org, packagist.org, hex.pm, pub.dev, hub.docker.com, formulae.brew.sh,
    docker.io, ghcr.io, quay.io, gcr.io, mcr.microsoft.com, registry.k8s.io, public.ecr.aws,
    # Languages and frameworks
    developer.mozilla.org, nodejs.org, www.typescriptlang.org, docs.deno.com, bun.sh, bun.com, pnpm.io, yarnpkg.com,
    react.dev, nextjs.org, vuejs.org, angular.dev, svelte.dev, vite.dev, vitest.dev, jestjs.io, playwright.dev,
    eslint.org, biomejs.dev, tailwindcss.com, expressjs.com, www.python.org, docs.python.org, peps.python.org,
    packaging.python.org, docs.astral.sh, docs.pytest.org, docs.djangoproject.com, flask.palletsprojects.com,
    fastapi.tiangolo.com, docs.pydantic.dev, numpy.org, pandas.pydata.org, pytorch.org, docs.pytorch.org,
    scikit-learn.org, go.dev, golang.org, www.rust-lang.org, doc.rust-lang.org, docs.oracle.com, kotlinlang.org,
    docs.spring.io, docs.gradle.org, maven.apache.org, docs.ruby-lang.org, guides.rubyonrails.org, api.rubyonrails.org,
    www.php.net, laravel.com, en.cppreference.com, cmake.org, www.swift.org, developer.apple.com, developer.android.com,
    # Tools, services and standards
    git-scm.com, man7.org, www.gnu.org, docs.kernel.org, curl.se, docs.docker.com, kubernetes.io, helm.sh,
    developer.hashicorp.com, registry.terraform.io, docs.aws.amazon.com, cloud.google.com, learn.microsoft.com,
    developers.cloudflare.com, www.postgresql.org, dev.mysql.com, sqlite.org, www.sqlite.org, redis.io, nginx.org,
    opentelemetry.io, docs.anthropic.com, docs.claude.com, code.claude.com, platform.claude.com, platform.openai.com,
    developers.openai.com, ai.google.dev, modelcontextprotocol.io, www.rfc-editor.org, datatracker.ietf.org, www.w3.org,
    "*.spec.whatwg.org", json-schema.org, nvd.nist.gov, osv.dev, stackoverflow.com, "*.stackexchange.com",
    "*.wikipedia.org", arxiv.org]
