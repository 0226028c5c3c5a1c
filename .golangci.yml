version: "2"
linters:
  default: standard
  enable:
    - bodyclose
    - copyloopvar
    - depguard
    - errorlint
    - exhaustive
    - forbidigo
    - gocritic
    - misspell
    - nilerr
    - noctx
    - nolintlint
    - revive
    - rowserrcheck
    - sqlclosecheck
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    # The floors of docs/architecture.md. Each rule names the files that may not import a floor.
    depguard:
      rules:
        entry:
          list-mode: lax
          files:
            - "${config-path}/*.go"
            - "${config-path}/internal/{api,gateway,harness,runner,web}/*"
            - "${config-path}/internal/{access,apiv1,books,job,meter,notify,tenant,tool}/*"
            - "${config-path}/internal/{config,ledger,sandbox,sim}/*"
            - "${config-path}/internal/{budget,history,loop,price,rawjson,size,wire}/*"
            - "!$test"
          deny:
            - {pkg: github.com/bursar/bursar/internal/cli$, desc: &entry "only the entry floor wires things up"}
            - {pkg: github.com/bursar/bursar/internal/demo$, desc: *entry}
            - {pkg: github.com/bursar/bursar/internal/node$, desc: *entry}
            - {pkg: github.com/bursar/bursar/internal/observe$, desc: *entry}
            - {pkg: github.com/bursar/bursar$, desc: *entry}
        doors:
          list-mode: lax
          files:
            - "${config-path}/*.go"
            - "${config-path}/internal/{access,apiv1,books,job,meter,notify,tenant,tool}/*"
            - "${config-path}/internal/{config,ledger,sandbox,sim}/*"
            - "${config-path}/internal/{budget,history,loop,price,rawjson,size,wire}/*"
            - "!$test"
          deny:
            - {pkg: github.com/bursar/bursar/internal/api$, desc: &doors "neither the root package nor a lower floor imports a door"}
            - {pkg: github.com/bursar/bursar/internal/gateway$, desc: *doors}
            - {pkg: github.com/bursar/bursar/internal/harness$, desc: *doors}
            - {pkg: github.com/bursar/bursar/internal/runner$, desc: *doors}
            - {pkg: github.com/bursar/bursar/internal/web$, desc: *doors}
        services:
          list-mode: lax
          files:
            - "${config-path}/internal/{config,ledger,sandbox,sim}/*"
            - "${config-path}/internal/{budget,history,loop,price,rawjson,size,wire}/*"
            - "!$test"
          deny:
            - {pkg: github.com/bursar/bursar/internal/access$, desc: &down "imports point down the floors"}
            - {pkg: github.com/bursar/bursar/internal/apiv1$, desc: *down}
            - {pkg: github.com/bursar/bursar/internal/books$, desc: *down}
            - {pkg: github.com/bursar/bursar/internal/job$, desc: *down}
            - {pkg: github.com/bursar/bursar/internal/meter$, desc: *down}
            - {pkg: github.com/bursar/bursar/internal/notify$, desc: *down}
            - {pkg: github.com/bursar/bursar/internal/tenant$, desc: *down}
            - {pkg: github.com/bursar/bursar/internal/tool$, desc: *down}
        ground:
          list-mode: lax
          files:
            - "${config-path}/internal/{budget,history,loop,price,rawjson,size,wire}/*"
            - "!$test"
          allow: [net/http$, net/url$]
          deny:
            - {pkg: github.com/bursar/bursar/internal/config$, desc: &pure "the pure floor does no I/O and draws no lots"}
            - {pkg: github.com/bursar/bursar/internal/ledger$, desc: *pure}
            - {pkg: github.com/bursar/bursar/internal/sandbox$, desc: *pure}
            - {pkg: github.com/bursar/bursar/internal/sim$, desc: *pure}
            - {pkg: os, desc: *pure}
            - {pkg: net, desc: *pure}
            - {pkg: syscall, desc: *pure}
            - {pkg: log, desc: *pure}
            - {pkg: io/fs, desc: *pure}
            - {pkg: io/ioutil, desc: *pure}
            - {pkg: path/filepath, desc: *pure}
            - {pkg: crypto/rand, desc: *pure}
            - {pkg: math/rand, desc: *pure}
            - {pkg: golang.org/x/sys, desc: *pure}
        sql:
          list-mode: lax
          files:
            - "$all"
            - "!$test"
            - "!${config-path}/internal/{ledger,pgtest}/*"
          deny:
            - {pkg: database/sql, desc: &sql "only ledger speaks SQL"}
            - {pkg: github.com/jackc, desc: *sql}
            - {pkg: github.com/pressly/goose, desc: *sql}
            - {pkg: github.com/riverqueue, desc: *sql}
            - {pkg: modernc.org/sqlite, desc: *sql}
        tests:
          list-mode: lax
          files:
            - "$all"
            - "!$test"
            - "!${config-path}/internal/{pgtest,testbed}/*"
          deny:
            - {pkg: github.com/bursar/bursar/internal/pgtest$, desc: &tests "it is for tests, and stays out of the product"}
            - {pkg: github.com/bursar/bursar/internal/testbed$, desc: *tests}
            - {pkg: testing, desc: *tests}
            - {pkg: pgregory.net/rapid, desc: *tests}
        no-floor: # Whatever a new package imports fails here, until it is put on a floor, above and in the docs.
          list-mode: strict
          allow: [a-floor]
          files:
            - "$all"
            - "!$test"
            - "!${config-path}/*.go"
            - "!${config-path}/{cmd,examples}/**"
            - "!${config-path}/internal/{cli,demo,node,observe}/*"
            - "!${config-path}/internal/{api,gateway,harness,runner,web}/*"
            - "!${config-path}/internal/{access,apiv1,books,job,meter,notify,tenant,tool}/*"
            - "!${config-path}/internal/{config,ledger,sandbox,sim}/*"
            - "!${config-path}/internal/{budget,history,loop,price,rawjson,size,wire}/*"
            - "!${config-path}/internal/{pgtest,testbed,price/gen}/*"
    forbidigo: # On the pure floor alone: see the exclusions.
      analyze-types: true
      forbid:
        - pattern: ^time\.(Now|Since|Until|Sleep|After|AfterFunc|Tick|NewTimer|NewTicker|Local|LoadLocation)$
          msg: the pure floor is given its times and zones
        - pattern: ^(print(ln)?|fmt\.(Print|Scan).*|http\.(Client|Transport|Default.*|Get|Head|Post.*|Listen.*|Serve.*))$
          msg: the pure floor does no I/O
    errcheck:
      check-type-assertions: true
      exclude-functions:
        # Terminal output, and deferred closes of what was only read.
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (*os.File).Close
        - (net.Listener).Close
        - (net.Conn).Close
        - (*net/http.Server).Close
        - (*database/sql.Rows).Close
        - (*database/sql.DB).Close
        - (*github.com/bursar/bursar/internal/ledger.Ledger).Close
        - (*github.com/bursar/bursar/internal/node.Node).Close
        - os.RemoveAll
    exhaustive:
      default-signifies-exhaustive: true
    nolintlint:
      require-explanation: true
      require-specific: true
  exclusions:
    rules:
      - linters: [forbidigo]
        path-except: ^internal/(budget|history|loop|price|rawjson|size|wire)/[^/]*$
      - linters: [forbidigo]
        path: _test\.go$
formatters:
  enable:
    - gofmt
issues:
  max-issues-per-linter: 0
  max-same-issues: 0
