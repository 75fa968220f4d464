packages:
  - packages/*
  - bootcamps/*
  - bootcamps/*/agent
  - bootcamps/*/labs/*/starter
  - bootcamps/*/labs/*/solution
  - examples
  - scripts

# Makes any `pnpm <script>` the whole set-up of a fresh clone.
verifyDepsBeforeRun: install

allowBuilds:
  esbuild: false
