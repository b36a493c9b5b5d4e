# shellcheck shell=bash
# Sourced by tools/lint. Each language's own compiler checks its types, with warnings as errors.

# Takes the programs to check beside the library, whose public members must all be documented.
lint_csharp() {
    local program library=build/lint/Lazzi.dll strict=(mcs -warn:4 -warnaserror -langversion:7)
    mkdir -p build/lint
    "${strict[@]}" -target:library -doc:build/lint/Lazzi.xml "-out:$library" \
        tools/clients/csharp/Lazzi/*.cs
    for program in "$@"; do
        [[ $program == tools/clients/csharp/Lazzi/* ]] ||
            "${strict[@]}" "-reference:$library" -out:build/lint/program.exe "$program"
    done
}

# The project's settings turn on the checks for unsafe types. Godot writes to its home folder.
lint_gdscript() {
    local script said
    mkdir -p build/lint
    for script in "$@"; do
        said=$(env -i "PATH=$PATH" "HOME=$PWD/build/lint" LANG=en godot3-server \
            --path tools/clients/godot --check-only --script "$PWD/$script" 2>&1) ||
            { echo "$said" >&2 && return 1; }
    done
}

# The inspector's page has its types in JSDoc comments.
lint_javascript() {
    local modules=$PWD/build/lint/node_modules
    command -v npm >/dev/null || install_packages npm
    [[ -x $modules/.bin/eslint && -x $modules/.bin/tsc ]] ||
        npm install --silent --no-audit --no-fund --prefix build/lint \
            eslint@9 @eslint/js@9 globals@15 typescript@5
    NODE_PATH=$modules "$modules/.bin/eslint" --max-warnings 0 \
        --config tools/inspector/eslint.config.cjs "$@"
    "$modules/.bin/tsc" --project tools/inspector/jsconfig.json
}
