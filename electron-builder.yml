appId: app.concord.studio
directories:
  buildResources: build
  output: dist
files:
  - out/{main,preload,renderer}/**
  # The command line needs a Node of its own, so it is not part of the app.
  - "!out/main/{cli.js,print-main.js,fingerprint}"
  - "!node_modules/better-sqlite3/{build,deps,src}/**"
  - "!node_modules/node-addon-api/**"
# better-sqlite3 ships Node-API binaries, which Electron loads as they are.
npmRebuild: false
asarUnpack:
  - "**/*.node"
electronFuses:
  runAsNode: false
  enableNodeOptionsEnvironmentVariable: false
  enableNodeCliInspectArguments: false
  grantFileProtocolExtraPrivileges: false
  enableEmbeddedAsarIntegrityValidation: true
  onlyLoadAppFromAsar: true
fileAssociations:
  - ext: concord
    name: Concord study
    mimeType: application/x-concord-study
linux:
  target: dir
  category: Science
