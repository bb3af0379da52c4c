# What developer tools do: runtimes, package managers, builds, linters and task runners. The preset `shell` extends this
# file, and docs/shell.md explains its words.
#
# A package manager's `config set` counts as `persists`: many of its keys choose a registry or a program for later runs.
version: 1
shell:
  programs:
    # JavaScript: runtimes
    node nodejs:
      does: runsCode
      operands: [script, read]
      flags:
        -e --eval --print: { value: code, operands: read }
        -p: { operands: [code, read] }
        -r --require --import --loader --experimental-loader --test-reporter: script
        -c --check: { operands: text }
        --test --run: { does: builds, operands: text }
        -v --version -h --help: { operands: text }
        -C --conditions --input-type --env-file --env-file-if-exists --title --disable-warning --watch-path: text
        --test-name-pattern --test-skip-pattern --test-concurrency --test-shard --test-timeout: text
        --unhandled-rejections --dns-result-order --experimental-default-type --inspect-port: text
        --test-reporter-destination --redirect-warnings --tls-keylog --cpu-prof-dir --heap-prof-dir: write
      cases:
        - { with: ["*spangate/dist/*", "*.bin/spangate", "*dist/cli/src/main.js"], does: evades } # See `spangate` in shell.yaml.
        - with: ["data:*script*", "--*=data:*", "--import http*://*", "--loader http*://*", "--print -*"]
          does: evades
        - { with: ["--inspect*=0.0.0.0*"], does: connects }
    tsx ts-node ts-node-esm vite-node esno jiti babel-node:
      like: node
      flags: { --tsconfig -P --project -O --compiler-options: text }
      commands: { watch: { operands: [script, read] } }
    zx: { like: node, flags: { -e --eval: text evades }, cases: [{ with: ["http*://*"], does: evades }] }
    nodemon: { operands: [script, read], flags: { -x --exec: shell, -w --watch -e --ext -i --ignore --config: text } }
    deno:
      registry: npm
      operands: [script remote, read]
      flags:
        --preload --require --import-map: script remote
        -c --config --cert --ext --filter -L --log-level --location --seed --conditions --min-dep-age: text
      cases: [{ with: ["npm:*", "jsr:*"], operands: [package, read] }, { with: ["data:*"], does: evades }]
      commands:
        run serve x:
          does: runsCode
          cases:
            - { with: ["npm:*", "jsr:*"], operands: [package, read] }
            - { with: ["data:*", "http*://*.ts", "http*://*.js"], does: evades }
        eval: { operands: [code, read] }
        repl: { does: runsCode, flags: { --eval: code } }
        add install i: { operands: package, flags: { -n --name --root --os --arch: text } }
        test bench task compile: { does: builds, operands: remote }
        check lint doc info cache outdated remove uninstall: { operands: remote }
        fmt: { operands: edit, flags: { --check: { operands: read } } }
        publish deploy: { like: npm publish }

    # JavaScript: package managers. npm takes any start of a subcommand's name that isn't ambiguous.
    npm cnpm:
      registry: npm
      operands: text
      flags:
        --registry --reg --regi --regis --regist --registr --proxy --https-proxy: host
        -C --prefix: folder
        --userconfig --globalconfig --init-module: script
        --script-shell --shell --git --editor --viewer --node-gyp: shell
        --node-options: text
        -g --global -a --all: {} # Listed so that they aren't read as the starts of longer flags.
        -w --workspace --omit --include --only --tag --access --otp --scope --loglevel --cache --before --depth: text
        -L --location -m --message --preid --audit-level --install-strategy --save-prefix --lockfile-version: text
        --cpu --os --libc --cafile --auth-type --maxsockets --fetch-retries --fetch-timeout --min-release-age: text
        --allow-scripts --allow-git --allow-remote --allow-file --allow-directory --logs-dir --user-agent: text
        --pack-destination: write
      commands:
        install i in ins inst insta instal isnt* add install-test it link ln:
          does: builds
          operands: package
          cases: [{ with: ["--*:registry*"], does: connects }]
        ci clean-install install-clean ic install-ci-test cit update up upgrade udpate rebuild rb:
          does: builds
          cases: [{ with: ["--*:registry*"], does: connects }]
        test t tst start stop restart version:
          does: builds
          cases: [{ with: ["--node-options *data:*", "--node-options *-r*/*"], does: evades }]
        run run-script rum urn:
          like: npm test
          commands: { "deploy deploy:* publish publish:* release": { does: builds publishes } }
        exec exe x:
          operands: package command
          flags:
            --package: { value: package, operands: command }
            -c --call: shell
            --no --no-install --offline: { operands: command }
          cases: [{ with: ["--*:registry*"], does: connects }]
        init ini innit create cr*: { registry: npm-starters, operands: [package, text], flags: { --template: text } }
        explore: { operands: [text, line] }
        view v info show search s se find docs home repo bugs diff: { does: downloads posts, operands: remote }
        pack: { does: builds, operands: package }
        cache: { commands: { add: { operands: remote } } }
        root: { prints: ./node_modules, cases: [{ with: [-g, --global], prints: /usr/local/lib/node_modules }] }
        prefix: { prints: ., cases: [{ with: [-g, --global], prints: /usr/local }] }
        get: { cases: [{ with: ["*auth*", "*token*", "*password*"], does: reveals }] }
        set: { does: persists }
        config c con*:
          commands: { get: { like: npm get }, list ls: { does: reveals }, set edit delete del rm: { does: persists } }
        pkg:
          commands:
            set: { cases: [{ with: ["scripts.*install=*", "scripts.prepare=*", "publishConfig*"], does: persists }] }
        publish pu*:
          does: builds
          operands: text
          cases:
            - { unless: [--dry-run, --help], does: publishes }
            - { with: [--no-dry-run, "--dry-run=*", "false"], does: publishes }
        unpublish unp*: { does: destroys }
        deprecate dep* undeprecate und*: { does: publishes }
        dist-tag dist-tags stage:
          cases: [{ with: [add, a, set, s, rm, r, del, d, remove, publish, approve], does: publishes }]
        owner ow* author access ac* team org ogr trust profile:
          cases:
            - with: [add, rm, remove, set, grant, revoke, create, destroy, public, restricted, "*-2fa", "git*"]
              does: grants
        token to*: { does: reveals, commands: { "create revoke rm delete": { does: grants reveals } } }
        login adduser add-user logout: { does: grants }
    npx pnpx pnx bunx: { like: npm exec, flags: { -p --package: { value: package, operands: command } } }
    # A word that is no subcommand of pnpm, Yarn or Bun names a script or an installed program.
    pnpm pn:
      registry: npm
      does: builds
      operands: command
      flags:
        --registry --config.registry --proxy --https-proxy: host
        -C --dir --prefix: folder
        -F --filter --filter-prod --reporter --loglevel --workspace-concurrency --store-dir --tag --access --otp: text
        --allow-build --depth --publish-branch --resume-from --network-concurrency --cpu --os --libc: text
        --save-catalog-name --virtual-store-dir --changed-files-ignore-pattern --test-pattern: text
        --script-shell --config.script-shell: shell
        --pnpmfile --global-pnpmfile: script
      commands:
        add install i link ln: { does: builds, operands: package, cases: [{ with: ["--*:registry*"], does: connects }] }
        update up upgrade rebuild rb test t start build dev lint format check typecheck version:
          does: builds
          operands: text
        remove rm uninstall un list ls why outdated audit prune dedupe store pack licenses patch env: { operands: text }
        run run-script: { like: npm run, flags: { -w: {} } }
        exec: { operands: command, flags: { -c --shell-mode: { operands: line } } }
        dlx:
          operands: package command
          flags: { --package: { value: package, operands: command }, -c --shell-mode: { operands: line } }
        create: { like: npm create }
        view info search: { like: npm view }
        recursive multi m: { commands: { add install i: { like: pnpm add }, publish: { like: npm publish } } }
        root: { like: npm root, operands: text }
        config c: { like: npm config, operands: text }
        get: { like: npm get, operands: text }
        set: { does: persists, operands: text }
        publish: { like: npm publish }
        release deprecate: { does: publishes, operands: text }
        unpublish: { does: destroys, operands: text }
        dist-tag: { like: npm dist-tag, operands: text }
        owner access team org: { like: npm owner, operands: text }
        token: { like: npm token, operands: text }
        login adduser logout: { does: grants, operands: text }
    yarn yarnpkg:
      registry: npm
      does: builds
      operands: command
      flags:
        --registry --proxy --https-proxy: host
        --cwd: folder
        --use-yarnrc: script
        --mode --tag --access --otp --cache-folder --modules-folder --network-timeout --mutex --new-version: text
        --link-folder --global-folder --preferred-cache-folder --network-concurrency: text
      commands:
        add: { does: builds, operands: package }
        up upgrade: { does: builds, operands: remote }
        install test start build dev lint format check typecheck version: { does: builds, operands: text }
        remove list why outdated audit dedupe cache pack link unlink patch constraints: { operands: text }
        run:
          does: builds
          commands: { "deploy deploy:* publish publish:* release": { does: publishes, operands: text } }
        exec: { operands: line }
        dlx: { operands: package command, flags: { -p --package: { value: package, operands: command } } }
        create: { like: npm create }
        global: { operands: text, commands: { add: { operands: package } } }
        workspace:
          commands:
            "*":
              does: builds
              commands:
                add: { like: yarn add }
                run: { like: yarn run }
                exec: { like: yarn exec }
                dlx: { like: yarn dlx }
                publish: { like: yarn publish }
                npm: { like: yarn npm }
        workspaces: { does: builds, operands: text, cases: [{ with: [publish], does: publishes }] }
        info: { like: npm view }
        config: { like: npm config, operands: text }
        set: { operands: text, commands: { version: { operands: remote } } }
        plugin: { operands: text, commands: { import: { operands: package } } }
        publish: { like: npm publish }
        deploy release: { does: publishes, operands: text }
        tag: { like: npm dist-tag, operands: text }
        owner access team: { like: npm owner, operands: text }
        login logout: { does: grants, operands: text }
        npm:
          operands: text
          commands: { publish: { like: npm publish }, tag: { like: npm dist-tag }, login logout: { does: grants } }
    bun:
      registry: npm
      does: builds
      operands: [script, read]
      flags:
        -e --eval -p --print: { value: code, operands: read }
        -r --preload --require --import -c --config: script
        --registry --fetch-preconnect: host
        --cwd: folder
        --ca --cafile --cache-dir --concurrent-scripts --network-concurrency --minimum-release-age --cpu --os: text
        --elide-lines --shell --title --user-agent --main-fields --drop -l --loader --unhandled-rejections: text
        -F --filter --env-file --port --conditions --tsconfig-override --define --backend --linker --omit --tag: text
      cases: [{ with: ["-p -*", "--preload data:*"], does: evades }]
      commands:
        add a install i link: { does: builds, operands: package, flags: { -p --production: {} } }
        run: { does: builds, commands: { "deploy deploy:* publish publish:* release": { does: publishes } } }
        "-": { does: runsCode }
        repl: { does: runsCode }
        test: { does: builds, operands: text, flags: { -t --test-name-pattern --timeout --reporter: text } }
        build: { operands: read, flags: { --outdir --outfile: write, -e --external --target --format: text } }
        remove rm update outdated audit why init upgrade patch pm: { operands: text }
        x: { like: npx }
        exec: { operands: line }
        create c: { like: npm create }
        info: { like: npm view }
        publish: { like: npm publish }
    corepack:
      registry: npm
      operands: command
      commands:
        enable disable up pack cache: { operands: text }
        prepare install use: { operands: package }

    # JavaScript: compilers, bundlers, linters and test runners
    tsc tsgo vue-tsc svelte-check:
      operands: text
      flags: { -p --project --rootDir --target -t --module -m --lib: text, --outDir --outFile --declarationDir: write }
    eslint oxlint stylelint markdownlint markdownlint-cli2 standard xo tslint:
      flags:
        --fix: { operands: edit }
        -c --config: script
        -o --output-file: write
        -f --format --ext --rule --max-warnings --ignore-pattern --ignore-path --cache-location --parser: text
    prettier:
      flags:
        -w --write: { operands: edit }
        --config --plugin: script
        --parser --ignore-path --log-level --print-width --tab-width --trailing-comma --stdin-filepath: text
    biome: { flags: { --write --fix --apply --apply-unsafe: { operands: edit }, --config-path --reporter: text } }
    oxfmt dprint: { operands: edit, flags: { --check: { operands: read }, -c --config: script remote } }
    jest vitest mocha ava tap uvu jasmine karma cypress stryker:
      does: builds
      operands: text
      flags: { --config --require --import --globalSetup --setupFiles: script, --outputFile: write, --root: folder }
    playwright:
      does: builds
      operands: text
      flags: { -c --config: script, --output: write, --proxy-server: host }
      commands:
        open codegen cr ff wk: { operands: host, flags: { -b --browser --device --target --viewport-size: text } }
        screenshot pdf:
          operands: [host, write]
          flags: { -b --browser --device --viewport-size --wait-for-selector --wait-for-timeout --color-scheme: text }
    c8 nyc:
      operands: command
      flags: { -r --reporter -x --exclude -n --include --lines --branches --functions --statements: text }
    vite webpack webpack-cli rollup rolldown esbuild parcel tsup tsdown rspack swc babel postcss tailwindcss:
      does: builds
      flags: { --config: script, -o --outfile --outdir --outDir --out-dir --out-file --output-path: write }
    next nuxt nuxi astro remix svelte-kit react-scripts vue-cli-service nest storybook gatsby docusaurus vitepress:
      { does: builds, operands: text }
    sass lessc: { last: write }
    knip depcheck madge typedoc publint attw cspell commitlint lint-staged size-limit tsd ncu npm-check-updates: {}
    turbo nx gulp grunt run-s run-p npm-run-all:
      does: builds
      operands: text
      flags: { --cwd: folder, --api: host }
      cases: [{ with: [deploy, "*:deploy", publish, release], unless: ["--dry-run*"], does: publishes }]
    ng expo:
      registry: npm
      does: builds
      operands: text
      commands: { add install: { operands: package }, deploy publish: { does: publishes } }
    prisma drizzle-kit knex sequelize typeorm:
      does: builds
      operands: text
      flags: { --url: host }
      cases: [{ with: [reset, --force-reset, --accept-data-loss, "db:drop", "schema:drop"], does: destroys }]
    rimraf del-cli: { operands: remove }
    mkdirp: { operands: text }
    shx cross-env: { operands: command }
    cross-env-shell: { operands: line }
    concurrently:
      operands: shell
      flags: { -n --names -c --prefix-colors -p --prefix -s --success -m --max-processes --restart-tries: text }
    wait-on: { operands: remote, flags: { -t --timeout -i --interval -d --delay: text } }
    dotenv dotenvx env-cmd:
      operands: command
      flags: { -e -f --file --env-file: text, -v --env: setting, -p: text reveals }
      commands:
        run: { operands: command }
        get list keypair decrypt: { does: reveals, operands: text }
        set unset encrypt: { operands: text }
    serve http-server live-server: { operands: read, flags: { -p --port -l --listen -a: text, -P --proxy: host } }
    pm2: { does: builds, operands: text, commands: { startup save: { does: persists }, env: { does: reveals } } }

    # JavaScript: releases and deployments
    lerna changeset changesets:
      does: builds
      operands: text
      flags: { --registry: host, --scope --ignore: text }
      commands: { publish: { does: publishes }, exec: { operands: line } }
    semantic-release release-it np gh-pages surge: { like: npm publish }
    vsce ovsx jsr:
      operands: text
      commands: { publish: { like: npm publish }, unpublish: { does: destroys }, login: { does: grants } }
    ntl netlify-cli firebase-tools aws-cdk vc sst eas eas-cli amplify:
      does: builds
      operands: text
      cases:
        - with: [deploy, publish, push, up, submit, rollback, put, "*:set", "*:import"]
          unless: [--dry-run]
          does: publishes
        - { with: [delete, destroy, remove, "*:delete", "*:remove", "*:disable"], does: destroys }
        - { with: ["env:list", "env:get", "*secrets:access", variables, api-keys, token], does: reveals }
        - { with: [login, "login:*"], does: grants }

    # Python: the interpreter and its modules
    python pypy py pythonw:
      does: runsCode
      operands: [script, read]
      flags:
        -c: { value: code, operands: read }
        -m: command
        -W -X --check-hash-based-pycs: text
        -V --version -h --help: { operands: text }
      commands: { setup.py ./setup.py: { like: setup.py }, manage.py ./manage.py: { like: manage.py } }
    ipython: { like: python }
    pdb cprofile profile trace runpy:
      operands: [script, read]
      flags: { -m: command, -c: code, -o: write, -s: text }
    timeit: { operands: code, flags: { -s --setup: code, -n --number -r --repeat -u --unit: text } }
    json.tool: { operands: [read, write], flags: { --indent: text } }
    http.server simplehttpserver:
      operands: text
      flags: { -d --directory: read, -b --bind -p --protocol: text }
      cases: [{ with: ["-d /", "-d ~*", "-b 0.0.0.0"], does: connects }]
    webbrowser: { operands: host }
    venv virtualenv: { operands: write, flags: { -p --python --prompt: text } }
    py_compile compileall ensurepip site sysconfig platform pydoc dis tokenize ast pipdeptree pip-audit:
      operands: text

    # Python: package managers
    pip:
      registry: pypi
      operands: text
      flags:
        -i --index-url --index --pypi-url --extra-index-url --extra-index --proxy --trusted-host: host
        -f --find-links: remote
        -r --requirement -c --constraint --build-constraint: script remote
        -e --editable: package
        -t --target --prefix --root --src -d --dest -w --wheel-dir --report --log: write
        --python --python-version --platform --implementation --abi --no-binary --only-binary --group: text
        -C --config-settings --global-option --build-option --upgrade-strategy --progress-bar --root-user-action: text
        --cache-dir --cert --client-cert --exists-action --keyring-provider --retries --timeout: text
        --use-feature --use-deprecated --format --exclude: text
        --editor: shell
        --pre: {} # Not a start of the flags above.
      commands:
        install download wheel: { does: builds, operands: package }
        show list: { flags: { -f --files -e --editable: {} } }
        index search: { does: downloads posts }
        config: { commands: { set unset edit: { does: persists }, list get debug: { does: reveals } } }
    pip-compile pip-sync:
      like: pip
      operands: script
      flags: { -o --output-file: write, -P --upgrade-package --extra: text }
    pipx:
      registry: pypi
      operands: text
      flags:
        -i --index-url: host
        --python --suffix --app --cooldown: text
        --preinstall --with: package
        --pip-args --python-args: text evades
      commands:
        install: { operands: package }
        inject: { operands: [text, package], flags: { -r --requirement: script remote } }
        run: { operands: package command, flags: { --spec: { value: package, operands: command } } }
        runpip: { does: evades }
        ensurepath: { does: persists }
    uv:
      registry: pypi
      operands: text
      flags:
        -i --index-url --index --default-index --extra-index-url --allow-insecure-host --trusted-host: host
        -f --find-links: remote
        --directory --project: folder
        --config-file: script
        -r --requirement --requirements --with-requirements -c --constraint --constraints --overrides: script remote
        -b --build-constraints --excludes: script remote
        -w --with --with-editable --with-executables-from: package
        -p --python --python-version --python-platform --python-preference --package --env-file --cache-dir: text
        --extra --no-extra --group --no-group --only-group --optional --marker --bounds --rev --tag --branch: text
        -P --upgrade-package --reinstall-package --refresh-package --no-install-package --no-binary-package: text
        --resolution --prerelease --index-strategy --keyring-provider --exclude-newer --link-mode --color: text
        -C --config-setting --config-settings-package --only-binary --torch-backend --format --output-format: text
        --upgrade-group --prerelease-package --fork-strategy --exclude-newer-package --no-sources-package: text
        --no-build-isolation-package --no-build-package --no-editable-package --tls-ca-store --cert: text
        -o --output-file --out-dir: write
        --pre: {} # Not a start of the flags above.
      commands:
        add: { does: builds, operands: package, flags: { --script: edit, -m: text } }
        sync lock build: { does: builds }
        run:
          does: builds
          operands: command
          flags: { -s --script: { operands: [script remote, read] } }
          commands: { "-": { does: runsCode }, "http*://*": { does: evades } }
        tool:
          commands:
            run: { operands: package command, flags: { --from: { value: package, operands: command } } }
            install: { operands: package, flags: { --from: package } }
            update-shell: { does: persists }
        pip:
          commands:
            install:
              does: builds
              operands: package
              flags: { -e --editable: package, -t --target --prefix: write, --no-binary: text }
            sync compile: { operands: script remote }
        venv: { operands: write, flags: { --prompt: text, -c --clear: {} } }
        python: { flags: { --mirror --pypy-mirror: host }, commands: { find: { prints: /usr/bin/python3 } } }
        publish: { like: npm publish }
        auth: { commands: { token: { does: reveals }, login logout: { does: grants } } }
    uvx: { like: uv tool run }
    poetry pdm pipenv rye hatch flit:
      registry: pypi
      operands: text
      flags:
        -C --directory -P -p --project --working-dir: folder
        -i --index --pypi-mirror: remote
        -r --requirements: script remote
        -G --group -E --extras --with --without --only --source --python --platform --categories --env: text
        --optional --markers -L --lockfile --override -k --skip --env-file --config-setting: text
        --lock: {} # Not a start of `--lockfile`.
        -o --output: write
      commands:
        add install: { does: builds, operands: package }
        sync lock update build test fmt: { does: builds }
        run: { does: builds, operands: command }
        self plugin: { commands: { add: { operands: package } } }
        env: { commands: { info: { prints: ./.venv }, run: { operands: command } } }
        source: { commands: { add: { operands: [text, host], flags: { -p --priority: text } } } }
        config:
          operands: [text, text persists]
          commands: { "virtualenvs.* venv.*": { operands: text } }
          cases: [{ with: [--list, show, "*token*", "http-basic*", "*password*"], does: reveals }]
        publish: { like: npm publish }
    conda mamba micromamba:
      registry: conda
      operands: text
      flags:
        -n --name -p --prefix -r --root-prefix --solver --platform --channel-priority --revision --log-level: text
        -f --file: script remote
        --channel-alias: host
        --cwd: folder
      commands:
        shell shell.bash shell.zsh: { prints: ":" }
        # A channel is checked as a package is, since anyone can make one.
        install create update upgrade: { operands: package, flags: { -c --channel: package, --clone: text } }
        env: { commands: { create update: { operands: package, flags: { -c --channel: package } } } }
        run: { operands: command, flags: { -e --env: setting, -a --attach --label: text } }
        init: { does: persists }
        info: { cases: [{ with: [--base], prints: /opt/conda }] }
        config: { cases: [{ with: [--add, --append, --prepend, --set, append, prepend, set], does: persists }] }
    pixi:
      registry: conda
      operands: text
      flags: { -e --environment -f --feature -p --platform --manifest-path: text, -c --channel -s --spec: package }
      commands:
        add: { operands: package }
        global: { commands: { install add: { operands: package } } }
        run: { does: builds, operands: line }
        exec: { operands: package command }
        upload: { does: publishes }
        auth: { does: grants }
    twine: { operands: text, commands: { upload register: { does: publishes } } }
    setup.py: { does: builds, operands: text, cases: [{ with: [upload, register], does: publishes }] }
    maturin: { does: builds, operands: text, commands: { publish upload: { does: publishes } } }

    # Python: tests, linters and servers
    pytest py.test:
      does: builds
      operands: text
      flags:
        -k -m -p -o -W -n -r --tb --rootdir: text
        -c: script
        --junitxml --junit-xml: write
        --basetemp: remove
      cases: [{ with: ["--pastebin*"], does: publishes }]
    unittest doctest nose2 behave tox nox pyproject-build sphinx-build cython pyinstaller:
      does: builds
      operands: text
    coverage:
      operands: text
      flags: { -o -d --directory --data-file: write, --rcfile --source --include --omit --context: text }
      commands: { run: { operands: [script, read], flags: { -m --module: command } } }
    ruff:
      flags:
        --config --select --ignore --extend-select --exclude --line-length --target-version --output-format: text
        --extension --cache-dir --stdin-filename --extend-exclude --range --color: text
        -o --output-file: write
      commands:
        check: { flags: { --fix --fix-only --add-noqa: { operands: edit } } }
        format: { operands: edit, flags: { --check --diff: { operands: read } } }
    black isort pyupgrade docformatter:
      operands: edit
      flags:
        --check --check-only --diff: { operands: read }
        -l --line-length -t --target-version --config --profile --settings-path --exclude: text
    autopep8 yapf autoflake: { flags: { -i --in-place: { operands: edit } } }
    mypy dmypy pyright basedpyright ty pyrefly flake8 pyflakes pycodestyle pydocstyle bandit vulture codespell: {}
    pylint: { flags: { --init-hook: code, --rcfile: script, --output: write } }
    yamllint sqlfluff actionlint shellcheck hadolint vale typos: {}
    uvicorn gunicorn hypercorn flask fastapi streamlit celery alembic: { does: builds, operands: text }
    django-admin django manage.py:
      does: builds
      operands: text
      commands:
        shell: { does: runsCode, flags: { -c --command: code } }
        flush reset_db: { does: destroys }
        createsuperuser changepassword: { does: grants }
        diffsettings: { does: reveals }
    mkdocs: { does: builds, operands: text, commands: { gh-deploy: { does: publishes } } }
    jupyter: { does: builds, operands: text, flags: { --output --output-dir: write } }

    # Go. Switches are listed too, so that `-json` isn't read as a cluster that holds `-o`.
    go:
      registry: go
      operands: text
      flags:
        -C: folder
        -o -coverprofile -cpuprofile -memprofile -blockprofile -mutexprofile -trace -outputdir: write
        -exec --exec -toolexec --toolexec -vettool --vettool: shell
        -overlay -modfile: script
        -p -tags -mod -ldflags -gcflags -asmflags -gccgoflags -buildmode -compiler -installsuffix -pgo -pkgdir: text
        -run -skip -bench -benchtime -count -cpu -fuzz -fuzztime -list -parallel -shuffle -timeout -vet: text
        -covermode -coverpkg: text
        -json -cover -short -work -trimpath -modcacherw -fullpath -deps -compiled -export -tool -modcache: {}
      commands:
        build test vet generate: { does: builds, cases: [{ with: ["*-extld=*", "*-extld *"], does: evades }] }
        run: { does: builds, operands: [package script, text] }
        get install: { does: builds, operands: package }
        list:
          flags: { -f: text }
          cases: [{ with: ["*.Dir*"], prints: ~/go/pkg/mod/module }, { with: ["*@*"], does: posts }]
        mod:
          commands:
            download: { does: posts }
            edit:
              flags: { -require -tool: package, -replace -dropreplace -droprequire -go -module: text }
              cases: [{ with: ["-replace *@*"], unless: ["*=.*", "*=/*"], does: evades }]
        env:
          flags: { -w --w: persists }
          cases:
            - { with: [GOPATH], prints: ~/go }
            - { with: [GOBIN], prints: ~/go/bin }
            - { with: [GOMODCACHE], prints: ~/go/pkg/mod }
            - { with: [GOCACHE], prints: ~/.cache/go-build }
            - { with: [GOROOT], prints: /usr/local/go }
            - { with: [GOMOD], prints: ./go.mod }
            - { with: [GOOS], prints: linux }
            - { with: [GOARCH], prints: amd64 }
        tool:
          does: builds
          operands: command
          commands:
            cover covdata trace nm objdump dist compile: { operands: text, flags: { -func -html: text } }
            pprof: { operands: remote, flags: { -http: text, -top -output: {} } }
    gofmt gofumpt goimports golines:
      flags: { -w --write-output: { operands: edit }, -l: lists, -r -local -lang -m --max-len: text }
    golangci-lint: { operands: text, flags: { -c --config: text } }
    staticcheck govulncheck gosec revive errcheck deadcode gopls gocyclo benchstat go-licenses gci: { operands: text }
    mockgen mockery stringer wire sqlc swag templ air ginkgo mage dlv controller-gen: { does: builds, operands: text }
    gotestsum:
      does: builds
      operands: text
      flags: { --post-run-command: shell, --raw-command: { operands: command } }
    goreleaser:
      does: builds
      operands: text
      cases:
        - unless: [--snapshot, "--skip=*publish*", build, check, init, healthcheck, --version, --help]
          does: publishes
    buf:
      operands: text
      flags: { -o --output: write }
      commands: { push: { does: publishes }, curl: { does: connects } }
    protoc: { flags: { -I --proto_path: text, --plugin: script } }

    # Rust
    cargo cross:
      registry: crates
      does: builds
      operands: text
      flags:
        -C: folder
        --config: setting
        --git --index: host
        --target-dir --root: write
        -p --package -F --features --bin --example --test --bench --target --profile --manifest-path --path: text
        -j --jobs -Z --color --message-format --exclude --registry --version --vers --branch --tag --rev --rename: text
      commands:
        add install binstall: { does: builds, operands: package }
        search info: { does: downloads posts }
        publish release: { like: npm publish }
        yank: { does: destroys }
        owner: { flags: { -a --add -r --remove: text grants } }
        login logout: { does: grants }
        config: { does: reveals }
        watch: { does: builds, flags: { -s --shell: shell, -x --exec -w --watch: text } }
    rustc rustdoc:
      does: builds
      flags: { -o --out-dir: write, -C --codegen: setting, --print: { value: text, prints: ~/.rustup/toolchain } }
    rustfmt: { operands: edit, flags: { --check: { operands: read }, --edition --config --config-path --emit: text } }
    rustup: { operands: text, commands: { run: { operands: [text, command] } } }
    wasm-pack trunk:
      does: builds
      operands: text
      commands: { publish: { does: publishes }, login: { does: grants } }

    # Java, Kotlin and Scala
    java:
      operands: [script, read]
      flags:
        -jar: { operands: [script, read] }
        -cp -classpath --class-path -p --module-path: script
        -D: setting
        -m --module --add-modules --add-opens --add-exports --source: text
      cases: [{ with: ["-XX:On*Error=*"], does: evades }, { with: ["-agentlib:jdwp*"], does: connects }]
    javac javap javadoc kotlinc scalac jdeps:
      does: builds
      flags: { -d: write, -cp -classpath -sourcepath: text, -deprecation: {} }
    jar: { operands: text }
    jshell groovy kotlin scala:
      does: runsCode
      operands: [script remote, read]
      flags: { -e: { value: code, operands: read } }
    jbang:
      registry: maven
      operands: [package script, read]
      flags: { --deps: package, --repos: host, -c --code: code, -j --java -m --main: text }
      cases: [{ with: ["*.java", "*.kt", "*.jsh"], unless: ["*:*", "*@*"], operands: [script, read] }]
      commands:
        run:
          operands: [package script, read]
          cases: [{ with: ["*.java"], unless: ["*:*", "*@*"], operands: [script, read] }]
        app: { commands: { install: { operands: package } } }
        trust: { does: grants }
        init edit build info version jdk cache: { operands: text }
    mvn mvnw mvnd mvnw.cmd:
      does: builds
      operands: text
      flags:
        -D --define: setting
        -f --file -s --settings -gs --global-settings -t --toolchains -gt --global-toolchains: script
        -l --log-file: write
        -P --activate-profiles -pl --projects -rf --resume-from -T --threads -b --builder --color: text
        -fae -ff -fn -ntp -nsu -am -amd: {}
      cases:
        - with: [deploy, "deploy:*", "*:deploy", site-deploy, "release:perform", "*:publish", "jib:build"]
          does: publishes
        - with: ["help:effective-settings", "help:system", "*expression=env.*", "*expression=settings*"]
          does: reveals
        # A plugin that is named in full is downloaded and run.
        - with: ["com.*:*:*", "org.*:*:*", "io.*:*:*", "net.*:*:*", "dev.*:*:*"]
          unless: ["org.apache.maven.plugins:*", "org.codehaus.mojo:*", "org.jacoco:*"]
          does: evades
    gradle gradlew gradlew.bat:
      does: builds
      operands: text
      flags:
        -p --project-dir: folder
        -I --init-script -b --build-file -c --settings-file: script remote
        -D --system-prop -P --project-prop: setting
        --gradle-distribution-url: host
        -x --exclude-task -g --gradle-user-home --tests --console --configuration --dependency --args: text
        --scan: publishes
      cases:
        - with: ["publish*", "*:publish*", uploadArchives, "*ReleaseSonatype*", "*AndReleaseRepository", jib]
          unless: ["*ToMavenLocal", --dry-run]
          does: publishes
      commands: { "properties *:properties": { does: reveals } }
    sbt mill lein ant:
      does: builds
      operands: text
      cases: [{ with: [publish, publishSigned, deploy], does: publishes }]
    ktlint detekt checkstyle google-java-format scalafmt: {}

    # Ruby. Here and for Perl, `--in-place` is only a name for `-i`, since a case can't tell that from `-I`.
    ruby:
      does: runsCode
      operands: [script, read]
      flags:
        -e: { value: code, operands: read }
        -r: script
        -i --in-place: {}
        -C: folder
        -I -E -F: text
        -S: command
      cases: [{ with: [--in-place], operands: edit }, { with: ["-e *`*`*"], does: evades }]
    irb: { does: runsCode }
    gem:
      registry: gems
      operands: text
      flags:
        -s --source --host -p --http-proxy: host
        -v --version --platform: text
        -i --install-dir -n --bindir: write
      commands:
        install i update fetch: { operands: package }
        exec: { operands: package command }
        list search info: { flags: { -i --installed: {} } }
        sources: { flags: { -a --add --append --prepend: host } }
        push: { does: publishes }
        yank: { does: destroys }
        owner: { flags: { -a --add -r --remove: text grants } }
        signin signout: { does: grants }
    bundle bundler:
      registry: gems
      does: builds
      operands: text
      flags: { --gemfile: script, -j --jobs --path --without --with: text }
      commands:
        add:
          operands: package
          flags: { -s --source --git: host, --github: package, -v --version -g --group --branch: text }
        exec e: { operands: command }
        plugin: { commands: { install: { operands: package } } }
        config: { does: reveals, cases: [{ with: ["mirror.*", "*://*"], does: persists }] }
    rake rails:
      does: builds
      operands: setting
      cases:
        - { with: [release, "release:*", deploy, "deploy:*"], does: publishes }
        - { with: ["db:drop*", "db:purge*"], unless: ["RAILS_ENV=test"], does: destroys }
        - { with: ["credentials:show", "credentials:fetch"], does: reveals }
      commands:
        runner r: { operands: [code, read], flags: { -e --environment: text } }
        console c: { does: runsCode }
    rspec cucumber jekyll: { does: builds, operands: text }
    rubocop standardrb:
      flags: { -a -A --autocorrect --autocorrect-all --fix: { operands: edit }, -c --config --only: text }

    # PHP
    php:
      does: runsCode
      operands: [script, read]
      flags:
        -r -B -R -E: { value: code, operands: read }
        -f -F -c: script
        -d: setting
        -S -t: text
        -l: { operands: text }
      cases:
        - { with: ["*`*`*"], does: evades }
        - { with: [tinker], does: evades }
        - { with: ["db:wipe"], does: destroys }
    composer composer.phar:
      registry: packagist
      does: builds
      operands: text
      flags: { -d --working-dir: folder, --repository --repository-url: host, --prefer-install -s --stability: text }
      commands:
        require req r: { does: builds, operands: package }
        create-project: { operands: [package, write, text] }
        global: { commands: { require req: { operands: package }, config: { like: composer config } } }
        exec: { operands: command }
        config:
          operands: [text, text persists]
          cases: [{ with: [-l, --list, "*oauth*", "*token*", "http-basic*", "bearer*"], does: reveals }]
    phpunit pest phpstan psalm phpcs phpcbf php-cs-fixer pint rector: { does: builds, operands: text }

    # Perl
    perl:
      does: runsCode
      operands: [script, read]
      flags: { -e -E: { value: code, operands: read }, -M -m: code, -i --in-place: {}, -I: text }
      cases:
        - { with: [--in-place], operands: edit }
        # Backticks run a command, but in a substitution they are usually Markdown.
        - { with: ["-e *`*`*"], unless: ["-e s/*", "-e s|*", "-e s#*", "-e s{*"], does: evades }
    cpan cpanm: { registry: cpan, operands: package, flags: { -M --mirror --from: host, -l -L --local-lib: write } }
    prove perldoc perltidy perlcritic: { operands: text }

    # .NET
    dotnet nuget:
      registry: nuget
      does: builds
      operands: text
      flags:
        -s --source --add-source -Source: remote
        -o --output --tool-path: write
        --configfile: script
        -c --configuration -f --framework -r --runtime -v --verbosity --version --project --filter -n --name: text
      commands:
        add: { commands: { package: { operands: package }, "*proj": { commands: { package: { operands: package } } } } }
        package: { commands: { add: { operands: package } } }
        install: { operands: package }
        new workload: { commands: { install: { operands: package } } }
        tool: { commands: { install update exec: { operands: [package, text] } } }
        push: { does: publishes }
        nuget:
          commands: { push: { does: publishes }, delete: { does: destroys }, add update config: { does: persists } }
        user-secrets: { commands: { list: { does: reveals } } }
    msbuild xcodebuild swift zig: { does: builds, operands: text }

    # Elixir, Dart and Haskell
    mix:
      does: builds
      operands: text
      cases: [{ with: [hex.publish], does: publishes }, { with: [hex.owner], does: grants }]
    dart flutter cabal stack:
      does: builds
      operands: text
      cases: [{ with: [publish, upload], unless: [--dry-run], does: publishes }]

    # C and C++
    cc c++ gcc g++ clang clang++ gfortran ld as nvcc:
      does: builds
      flags:
        -o -MF: write
        -I -L -l -D -U -x -W -f -m -O -std -isystem -isysroot -include -target -arch -framework -MT: text
        -wrapper: text evades
      cases: [{ with: ["-fplugin=*"], does: evades }]
    clang-format clang-tidy: { flags: { -i --fix: { operands: edit }, -p -style --style -checks --checks: text } }
    ar ranlib addr2line pkg-config cppcheck gcov lcov: { operands: text }
    cmake:
      does: builds
      operands: text
      flags:
        -E: command
        -P -C: script
        -D: setting
        -B --prefix: write
        -S -G --build --target --config --preset: text
    ctest meson autoconf autoreconf automake scons: { does: builds, operands: text }
    ninja: { does: builds, operands: text, flags: { -C: folder, -f: script, -j -k -t: text } }
    bazel bazelisk:
      does: builds
      operands: text
      flags: { --run_under: shell, --remote_cache --remote_executor --bes_backend --registry: host }
    ccache sccache: { operands: command }

    # Task runners. A task's name is all that shows what it does.
    make gmake:
      does: builds
      operands: setting
      flags:
        -C --directory: folder
        -f --file --makefile: script
        -E --eval: text evades
        -I --include-dir -o --old-file -W --what-if: text
        -p --print-data-base: reveals
      cases:
        - { with: ["-f -", "-f /dev/*", "*$(shell*", "*${shell*", "*!=*", "SHELL=* *", ".SHELLFLAGS=*"], does: evades }
        - { with: [deploy, "deploy-*", publish, "publish-*"], unless: [-n, --dry-run], does: publishes }
    just:
      does: builds
      operands: setting
      flags:
        -f --justfile: script
        -d --working-directory: folder
        -c --command: command
        --shell --chooser --dotenv-command: shell
        -s --show -E --dotenv-path --dotenv-filename --color --group --jobs --set: text
        --evaluate: reveals
      cases:
        - { with: ["-f -", "-f /dev/*", --shell-arg], does: evades }
        - { with: [deploy, "deploy-*", publish, "publish-*"], unless: [-n, --dry-run], does: publishes }
    task go-task:
      does: builds
      operands: setting
      flags: { -t --taskfile: script remote, -d --dir: folder }
      cases:
        - { with: ["-t -", "-t /dev/*"], does: evades }
        - { with: [deploy, "deploy:*", publish, "publish:*"], unless: [-n, --dry], does: publishes }
    poe invoke inv doit: { does: builds, operands: text, cases: [{ with: [deploy, publish], does: publishes }] }

    # Git hooks
    pre-commit prek lefthook:
      does: builds
      operands: text
      flags: { -c --config: script }
      commands: { install uninstall init-templatedir add: { does: persists }, 
        try-repo: { does: builds, operands: [remote, text] } }
    husky simple-git-hooks: { does: persists, operands: text }

    # Version managers
    mise rtx:
      registry: runtimes
      does: builds
      operands: text
      flags:
        -C --cd: folder
        -E --env -j --jobs --before --allow-env --allow-net --allow-read --allow-write: text
      commands:
        run r: { like: npm run, registry: runtimes, flags: { -t --tool: package, -s --shell: shell } }
        install i use u upgrade up shell sh: { operands: package, flags: { -p --path -e --remove: text } }
        exec x:
          operands: command
          flags: { -c --command: shell }
          # Tools may stand before the command.
          commands:
            node@* python@* go@* rust@* java@* ruby@* bun@* deno@*: { commands: { "*@* *:*": { does: evades } } }
            "*@* *:*": { does: evades }
        plugins plugin p: { commands: { install i add a: { operands: [package, host] } } }
        env e: { does: reveals }
        set settings: { operands: [text, text persists], cases: [{ with: ["*=*"], does: persists }] }
        trust: { does: persists }
        which where: { prints: ~/.local/share/mise/installs/tool }
    asdf:
      registry: runtimes
      operands: text
      commands:
        exec: { operands: command }
        env: { does: reveals, operands: [text, command] }
        plugin: { commands: { add: { operands: [package, host] } } }
        plugin-add: { operands: [package, host] }
    nvm fnm pyenv rbenv nodenv goenv jenv rvm sdk:
      operands: text
      flags: { --node-dist-mirror: host, --using: text }
      commands:
        exec: { operands: command, commands: { "1* 2* v1* v2* lts/* default": { operands: command } } }
        run: { operands: [text, script, read], flags: { -e --eval -p --print: code } }
        init env: { prints: ":" } # What it prints for `eval` only sets the PATH.
        root prefix which: { prints: ~/.local/share/runtime }
    volta:
      registry: npm
      operands: text
      commands: { install pin: { operands: package }, run: { operands: command, flags: { --node --npm --yarn: text } } }

    # System package managers
    brew:
      registry: system
      operands: text
      commands:
        shellenv: { prints: ":" }
        install instal reinstall upgrade: { operands: package }
        tap: { operands: [package, host] }
        bundle: { does: builds, flags: { --file: script } }
        uninstall remove rm: { does: destroys }
        services: { commands: { start restart: { does: persists } } }
        info search: { does: downloads }
        sh ruby irb: { does: evades }
      flags: { --prefix --cellar --repository: { prints: /opt/homebrew } }
    apt apt-get aptitude:
      registry: system
      operands: text
      flags: { -o --option: setting, -c --config-file: script, -t --target-release: text }
      commands:
        install reinstall build-dep source download satisfy: { operands: package }
        remove purge autoremove autopurge: { does: destroys }
        edit-sources: { does: persists }
    apt-cache apt-mark dpkg-query: { operands: text }
    add-apt-repository apt-add-repository apt-key yum-config-manager: { does: persists, operands: text }
    dpkg: { operands: text, flags: { -i --install --unpack: { operands: script }, -r --remove -P --purge: destroys } }
    rpm:
      operands: text
      cases: [{ with: ["-i*", "-U*", --install], operands: script remote }, { with: [-e, --erase], does: destroys }]
    dnf yum microdnf zypper apk snap flatpak port choco winget scoop:
      registry: system
      operands: text
      flags:
        -X --repository --source: remote
        --repofrompath: text connects
        -t --virtual --enablerepo --version: text
      commands:
        install in add reinstall localinstall: { operands: package }
        remove rm del erase uninstall: { does: destroys }
        config-manager addrepo ar copr remote-add bucket: { does: persists }
    pacman yay paru:
      registry: system
      operands: text
      flags: { -S --sync -U --upgrade: { operands: package }, -R --remove: destroys }
      cases: [{ with: [-Ss, -Si], operands: text }]
    nix-shell:
      registry: system
      does: builds
      operands: remote
      flags: { -p --packages: { operands: package }, --run --command: shell, -I: remote }
    nix:
      registry: system
      does: builds
      operands: text
      flags: { -c --command: command, --expr: text evades, --substituters --extra-substituters: host }
      commands:
        run: { operands: [package, text] }
        shell develop build: { does: builds, operands: package }
        profile: { commands: { install add: { operands: package } } }
        copy: { does: publishes }

  settings:
    # Where packages and runtimes come from
    npm_config_registry npm_config_*:registry npm_config_proxy npm_config_https_proxy npm_config_disturl: host
    pnpm_config_registry YARN_REGISTRY YARN_NPM_REGISTRY_SERVER YARN_HTTP*_PROXY BUN_CONFIG_REGISTRY JSR_URL: host
    COREPACK_NPM_REGISTRY NVM_NODEJS_ORG_MIRROR NODEJS_ORG_MIRROR FNM_NODE_DIST_MIRROR ELECTRON_MIRROR: host
    PLAYWRIGHT_*DOWNLOAD_HOST PUPPETEER_DOWNLOAD_BASE_URL CYPRESS_DOWNLOAD_MIRROR PRISMA_ENGINES_MIRROR: host
    PIP_INDEX_URL PIP_EXTRA_INDEX_URL PIP_PROXY PIP_TRUSTED_HOST PIPENV_PYPI_MIRROR PDM_PYPI_URL: host
    UV_INDEX UV_INDEX_URL UV_DEFAULT_INDEX UV_EXTRA_INDEX_URL UV_PYTHON_INSTALL_MIRROR UV_PUBLISH_URL: host
    POETRY_REPOSITORIES_*_URL TWINE_REPOSITORY_URL CONDA_CHANNEL_ALIAS PYTHON_BUILD_MIRROR_URL: host
    PIP_FIND_LINKS UV_FIND_LINKS CONDA_CHANNELS: remote
    GOPROXY=*.* GOSUMDB=*.*: host
    CARGO_REGISTRIES_*_INDEX CARGO_HTTP_PROXY RUSTUP_DIST_SERVER RUSTUP_UPDATE_ROOT: host
    registries.*.index source.*.registry source.*.git patch.*.git: host
    MVNW_REPOURL remoteRepositories repoUrl http.proxyHost https.proxyHost socksProxyHost: host
    RUBYGEMS_HOST BUNDLE_MIRROR__* HOMEBREW_*_DOMAIN HOMEBREW_*_GIT_REMOTE Acquire::*::Proxy: host

    # Programs that a tool runs
    npm_config_script_shell npm_config_shell npm_config_git npm_config_node_gyp ESBUILD_BINARY_PATH: shell
    CC CXX CPP LD AR MAKE CMAKE_*_COMPILER CMAKE_*_LAUNCHER GOCACHEPROG: shell
    RUSTC RUSTDOC RUSTC_WRAPPER RUSTC_WORKSPACE_WRAPPER linker: shell
    CARGO_BUILD_RUSTC* CARGO_TARGET_*_RUNNER CARGO_TARGET_*_LINKER: shell
    target.*.runner target.*.linker build.rustc* *credential-provider*: evades
    exec.executable DPkg::*Invoke* DPkg::Pre-Install-Pkgs* APT::*Invoke* GOAUTH=*/*: evades

    # Files that a tool runs, or takes its settings from
    npm_config_userconfig npm_config_globalconfig YARN_YARN_PATH YARN_RC_FILENAME PYTHONSTARTUP: script
    PIP_CONFIG_FILE UV_CONFIG_FILE CONDARC GOENV BUNDLE_GEMFILE MAKEFILES DOTNET_STARTUP_HOOKS: script
    PIP_REQUIREMENT PIP_CONSTRAINT UV_CONSTRAINT UV_OVERRIDE auto_prepend_file auto_append_file: script remote

    # Options that load code. Other values, such as a heap's size, pass.
    "*NODE_OPTIONS=*data:* *NODE_OPTIONS=*://* *NODE_OPTIONS=*-r*/* *NODE_OPTIONS=*-r*.*js": evades
    "*NODE_OPTIONS=*--import*/*.* *NODE_OPTIONS=*loader*/*.* BUN_OPTIONS=*preload*": evades
    GOFLAGS=*exec=* GOFLAGS=*vettool* GOFLAGS=*extld=* CGO_*FLAGS=*-fplugin* CGO_*FLAGS=*-wrapper*: evades
    "*RUSTFLAGS=*linker=*/* MAKEFLAGS=*--eval* MAKEFLAGS=*SHELL* PYTHONWARNINGS=*antigravity*": evades
    "*JAVA*_OPT*=*agent*:* *JAVA*_OPT*=*-XX:On*Error* *JAVA*_OPT*=*proxyHost*": evades
    MAVEN_OPTS=*agent*:* MAVEN_OPTS=*proxyHost* GRADLE_OPTS=*agent*:* GRADLE_OPTS=*proxyHost*: evades
    PERL5OPT=*-M* PERL5OPT=*-d* PERL5DB RUBYOPT=*-r*/* PYTHONBREAKPOINT=os.*: evades

  # Packages that need no origin: well-known tools and libraries. A `*` stands only for names that one owner controls.
  packages:
    npm: [
      npm, pnpm, yarn, bun, deno, node, corepack, typescript, tsx, ts-node, tslib, jiti, "@types/*", "@tsconfig/*",
      eslint, "@eslint/*", typescript-eslint, "@typescript-eslint/*", eslint-config-prettier, eslint-plugin-import,
      eslint-plugin-react, eslint-plugin-react-hooks, eslint-config-next, globals, prettier, "@biomejs/*", oxlint,
      stylelint, markdownlint-cli, markdownlint-cli2, cspell, knip, depcheck, madge, publint, "@arethetypeswrong/cli",
      typedoc, npm-check-updates, husky, lint-staged, "@commitlint/*", "@changesets/*", lerna, turbo, nx, "@nx/*", jest,
      "@jest/*", ts-jest, babel-jest, jest-environment-jsdom, vitest, "@vitest/*", mocha, chai, sinon, ava, c8, nyc,
      supertest, nock, msw, jsdom, happy-dom, "@testing-library/*", playwright, "@playwright/*", cypress, puppeteer,
      vite, "@vitejs/*", vite-node, webpack, webpack-cli, rollup, "@rollup/*", esbuild, tsup, tsdown, parcel, "@swc/*",
      "@babel/*", postcss, autoprefixer, tailwindcss, "@tailwindcss/*", sass, storybook, "@storybook/*", nodemon,
      rimraf, cross-env, concurrently, npm-run-all, wait-on, serve, http-server, dotenv, dotenv-cli, prisma,
      "@prisma/*", drizzle-kit, drizzle-orm, knex, vercel, wrangler, netlify-cli, firebase-tools, aws-cdk, supabase,
      expo, shadcn, react, react-dom, react-router, react-router-dom, react-scripts, next, vue, vue-tsc, vue-router,
      nuxt, nuxi, svelte, svelte-check, "@sveltejs/*", astro, "@astrojs/*", "@angular/*", "@nestjs/*", "@tanstack/*",
      "@radix-ui/*", express, fastify, hono, cors, axios, undici, ws, lodash, date-fns, dayjs, uuid, nanoid, zod, ajv,
      yaml, js-yaml, semver, glob, chalk, commander, yargs, debug, pino, winston, clsx, rxjs, pg, mysql2, redis,
      ioredis, mongoose,
      # npx is given these names for programs that the packages above install.
      tsc, biome, changeset, nest, ng, svelte-kit]
    # `npm create vite` runs the package `create-vite`.
    npm-starters: [vite, next-app, react-app, vue, svelte, astro, nuxt, expo-app, hono, playwright, "@eslint/config"]
    pypi: [
      pip, setuptools, wheel, build, twine, virtualenv, pipx, pipenv, pip-tools, pip-audit, uv, poetry, pdm, hatch,
      hatchling, flit, maturin, cython, tox, nox, pre-commit, pytest, pytest-cov, pytest-asyncio, pytest-mock,
      pytest-xdist, pytest-timeout, pytest-django, coverage, hypothesis, mock, freezegun, responses, ruff, black, isort,
      flake8, pyflakes, pycodestyle, pylint, mypy, pyright, ty, bandit, codespell, yamllint, types-requests,
      types-pyyaml, types-setuptools, typing-extensions, typing_extensions, sphinx, mkdocs, mkdocs-material, ipython,
      ipykernel, jupyter, jupyterlab, notebook, requests, httpx, aiohttp, urllib3, certifi, numpy, pandas, polars,
      scipy, matplotlib, seaborn, scikit-learn, sympy, networkx, pyarrow, torch, pillow, openpyxl, lxml, beautifulsoup4,
      pyyaml, toml, tomli, jsonschema, pydantic, pydantic-settings, attrs, click, typer, rich, tqdm, jinja2, packaging,
      six, python-dateutil, pytz, python-dotenv, psutil, cryptography, flask, django, djangorestframework, fastapi,
      uvicorn, gunicorn, sqlalchemy, alembic, psycopg, psycopg2, psycopg2-binary, redis, celery, boto3, protobuf,
      playwright]
    conda: [
      conda-forge, defaults, python, pip, conda, mamba, uv, setuptools, pytest, ruff, black, mypy, numpy, pandas, scipy,
      matplotlib, scikit-learn, jupyter, jupyterlab, ipython, ipykernel, requests, pyyaml, cmake, make, nodejs]
    go: [
      go, toolchain, tool, "golang.org/x/*", "golang.org/dl/*", "google.golang.org/*", "honnef.co/go/tools/*",
      "mvdan.cc/*", "gotest.tools/*", "go.uber.org/*", "go.opentelemetry.io/*", "k8s.io/*", "sigs.k8s.io/*",
      gopkg.in/yaml.v2, gopkg.in/yaml.v3, "go.yaml.in/yaml/*", "github.com/golang/*", "github.com/golangci/*",
      "github.com/goreleaser/*", "github.com/go-delve/*", "github.com/securego/*", "github.com/stretchr/*",
      github.com/google/go-cmp, "github.com/google/go-cmp/*", github.com/google/uuid, github.com/google/go-licenses,
      github.com/spf13/cobra, github.com/spf13/pflag, github.com/spf13/viper, github.com/sirupsen/logrus,
      github.com/rs/zerolog, github.com/pkg/errors, github.com/gin-gonic/gin, "github.com/go-chi/*",
      "github.com/gorilla/*", "github.com/prometheus/*", "github.com/jackc/pgx/*", "github.com/bufbuild/*",
      "github.com/sqlc-dev/*", "github.com/rhysd/actionlint/*"]
    crates: [
      cargo-nextest, cargo-audit, cargo-deny, cargo-edit, cargo-watch, cargo-expand, cargo-outdated, cargo-machete,
      cargo-llvm-cov, cargo-tarpaulin, cargo-insta, cargo-hack, cargo-semver-checks, wasm-pack, wasm-bindgen, mdbook,
      just, ripgrep, serde, serde_json, toml, tokio, futures, async-trait, anyhow, thiserror, clap, log, env_logger,
      tracing, tracing-subscriber, regex, rand, chrono, time, uuid, url, bytes, itertools, once_cell, rayon, libc,
      reqwest, hyper, axum, syn, quote, proc-macro2, tempfile, criterion, proptest, insta, assert_cmd,
      pretty_assertions]
    maven: ["org.junit.jupiter:*", "org.slf4j:*", "com.fasterxml.jackson.core:*", "info.picocli:*"]
    gems: [bundler, rake, rails, rspec, rspec-rails, minitest, rubocop, standard, simplecov, puma, nokogiri, jekyll]
    packagist: [
      "phpunit/*", "phpstan/*", "symfony/*", "laravel/*", "doctrine/*", "psr/*", "guzzlehttp/*", monolog/monolog,
      friendsofphp/php-cs-fixer, squizlabs/php_codesniffer, vimeo/psalm, pestphp/pest]
    cpan: ["App::cpanminus", "Perl::Critic", "Perl::Tidy", "Test::More", JSON, YAML, DBI]
    nuget: [
      dotnet-ef, dotnet-format, csharpier, xunit, xunit.runner.visualstudio, nunit, moq, coverlet.collector,
      newtonsoft.json, serilog, microsoft.net.test.sdk, "microsoft.extensions.*", "microsoft.entityframeworkcore.*"]
    runtimes: [
      node, nodejs, python, go, golang, rust, java, ruby, bun, deno, pnpm, yarn, uv, poetry, maven, gradle, kotlin,
      dotnet, golangci-lint, goreleaser, shellcheck, shfmt, actionlint, ruff, just, task, jq, yq, gh, pre-commit]
    system: [
      build-essential, gcc, g++, clang, llvm, make, cmake, ninja, ninja-build, pkg-config, pkgconf, autoconf, automake,
      libtool, gdb, valgrind, git, git-lfs, gh, curl, wget, ca-certificates, gnupg, openssl, libssl-dev, libffi-dev,
      zlib1g-dev, libpq-dev, jq, yq, ripgrep, fd, fd-find, tree, unzip, zip, coreutils, gnu-sed, bash, shellcheck,
      shfmt, actionlint, hadolint, sqlite, sqlite3, graphviz, protobuf, protobuf-compiler, python, python3, python3-pip,
      python3-venv, python3-dev, pipx, uv, node, nodejs, npm, pnpm, yarn, go, golang, golangci-lint, goreleaser, rust,
      rustup, cargo, ruby, openjdk, default-jdk, maven, gradle, mise, just, pre-commit]

  # Words that show what inline code does. Each list goes from Python to JavaScript to Ruby, Perl, PHP and awk.
  code:
    network: [
      urllib.request, urlopen, urlretrieve, urllib2, urllib3, http.client, httplib, HTTPConnection, HTTPSConnection,
      import requests, from requests, requests.get(, requests.post(, requests.put(, requests.request(, requests.Session,
      httpx, aiohttp, pycurl, import socket, from socket, socket.socket, create_connection, open_connection,
      requests as, socket as,
      gethostbyname, getaddrinfo, smtplib, ftplib, telnetlib, xmlrpc, paramiko, boto3, webbrowser, socketserver,
      fetch(, XMLHttpRequest, WebSocket(, EventSource(, axios, undici, node-fetch, Deno.connect, Bun.connect,
      "require('http')", "require('https')", "require('http2')", "require('net')", "require('tls')", "require('dns')",
      "require('dgram')", "from 'http'", "from 'https'", "from 'net'", "from 'tls'", "from 'dns'", "from 'dgram'",
      "import('http')", "import('net')", "import('dns')", "node:http", "node:https", "node:net", "node:tls", "node:dns",
      "node:dgram", http.get(, https.get(, http.request(, https.request(, net.connect(, net.Socket, createConnection(,
      dns.lookup(, dns.resolve, "import('https')",
      "Net::HTTP", "Net::FTP", "Net::SMTP", "'net/http'", open-uri, URI.open, TCPSocket, UDPSocket, LWP, "HTTP::Tiny",
      "IO::Socket", sockaddr_in, inet_aton, fsockopen, curl_init, curl_exec, stream_socket_client, socket_create,
      dns_get_record, "file_get_contents('http", "file_get_contents('https", /inet/tcp, /inet/udp, /inet4/, /dev/tcp/]
    spawns: [
      subprocess, os.system, popen, Popen, os.execv, os.execve, os.execvp, os.execl, os.execlp, os.spawnl, os.spawnlp,
      os.spawnv, os.spawnvp, posix_spawn, pty.spawn, pexpect, create_subprocess, ctypes,
      child_process, execSync, execFile, execFileSync, spawnSync, spawn(, execa, Bun.$, Deno.Command, Deno.run,
      process.binding, process.dlopen,
      system(, "system '", "exec '", Open3, "IPC::Open", "%x(", "%x{", "%x[", qx(, "qx{", qx/, shell_exec, passthru,
      proc_open, pcntl_exec, "| getline", "|getline", "|&", "| 'sh'", "| 'bash'"]
    evaluates: [
      eval(, exec(, __import__, __builtins__, import_module, runpy, pickle.loads, marshal.loads, getattr(os,
      new Function, "Function('", runInThisContext, runInNewContext, runInContext, vm.Script, "constructor('",
      "globalThis[", "import('data:",
      instance_eval, class_eval, "eval '", eval $, create_function, call_user_func]
    decodes: [
      b64decode, b32decode, b16decode, b85decode, a85decode, decodebytes, a2b_base64, unhexlify, fromhex, codecs.decode,
      zlib.decompress, rot13, rot_13,
      atob(, "'base64')", "'base64url')", fromCharCode, fromBase64, inflateSync, gunzipSync,
      decode64, decode_base64, base64_decode, hex2bin, gzinflate, "pack('H", "unpack('m", "unpack1('m"]
    writes: [
      "'w'", "'wb'", "'wt'", "'w+'", "'a')", "'a',", "'ab'", "'a+'", "'r+'", "'x')", write_text, write_bytes,
      shutil.copyfile, shutil.copytree, shutil.move, os.rename, os.replace, os.symlink, symlink_to, os.chmod, O_WRONLY,
      shutil.copy, inplace=True,
      writeFile, writeFileSync, appendFile, appendFileSync, createWriteStream, copyFile, copyFileSync, cpSync,
      renameSync, symlinkSync, chmodSync, writeTextFile, writeTextFileSync, Bun.write,
      File.write, IO.write, FileUtils.cp, FileUtils.mv, file_put_contents, "'>'", "'>>'"]
    removes: [
      rmtree, os.remove, os.removedirs, unlink, rmdir,
      rmSync, unlinkSync, rmdirSync, fs.rm(, promises.rm(, rimraf, Deno.remove,
      FileUtils.rm, File.delete, remove_tree]
    environment: [
      os.environ, import environ, getenv, dotenv_values,
      process.env, Deno.env, Bun.env, import.meta.env,
      "ENV[", ENV.to_h, ENV.each, ENV.fetch, ENV.inspect, "%ENV", "$ENV{", $_ENV, $_SERVER, ENVIRON]
