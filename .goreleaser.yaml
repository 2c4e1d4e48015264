version: 2
project_name: winnow

before:
  hooks:
    # Not into dist/, which must be empty when the build starts.
    - go run ./internal/dev/release -version {{ .Version }} -date {{ slice .CommitDate 0 10 }} .cache/release

builds:
  - env: [CGO_ENABLED=0]
    goos: [linux, darwin, windows]
    goarch: [amd64, arm64]
    flags: [-trimpath]
    ldflags: ["-s -w -X {{ .ModulePath }}/cmd.version=v{{ .Version }}"]
    mod_timestamp: "{{ .CommitTimestamp }}"

archives:
  - formats: [tar.gz]
    format_overrides:
      - goos: windows
        formats: [zip]
    wrap_in_directory: true
    files:
      - LICENSE
      - README.md
      - CHANGELOG.md
      - docs/*
      - { src: .cache/release/THIRD_PARTY_NOTICES.txt, strip_parent: true }
      - { src: .cache/release/completions/*, dst: completions }
      - { src: .cache/release/man/*, dst: man/man1 }

nfpms:
  - formats: [deb, rpm]
    section: devel
    license: MIT
    homepage: https://github.com/winnow/winnow
    maintainer: Winnow maintainers <maintainers@users.noreply.winnow.example>
    description: |-
      See what fills an LLM agent's context, and make it smaller
      winnow shows which tool results dominate a saved history, fails CI on bloated
      sessions, and writes smaller histories that the provider still accepts.
    mtime: "{{ .CommitDate }}"
    contents:
      - { src: .cache/release/man/*, dst: /usr/share/man/man1/ }
      - { src: .cache/release/completions/winnow.bash, dst: /usr/share/bash-completion/completions/winnow }
      - { src: .cache/release/completions/winnow.fish, dst: /usr/share/fish/vendor_completions.d/winnow.fish }
      - { src: .cache/release/completions/_winnow, dst: /usr/share/zsh/vendor-completions/_winnow, packager: deb }
      - { src: .cache/release/completions/_winnow, dst: /usr/share/zsh/site-functions/_winnow, packager: rpm }
      - { src: .cache/release/THIRD_PARTY_NOTICES.txt, dst: /usr/share/doc/winnow/THIRD_PARTY_NOTICES.txt }
      - { src: LICENSE, dst: /usr/share/doc/winnow/copyright, packager: deb }
      - { src: LICENSE, dst: /usr/share/licenses/winnow/LICENSE, type: license, packager: rpm }
      - { src: docs/*, dst: /usr/share/doc/winnow/ }

checksum:
  name_template: checksums.txt

release:
  draft: true
