// Stands in for VS Code: node host.js EXTENSION TOOLS IMAGE... It prints what the extension would have it do.
'use strict';

const { spawnSync } = require('child_process');
const fs = require('fs');
const Module = require('module');

const [extension, toolsFolder, ...images] = process.argv.slice(2);
const seen = { errors: [] };
const debug = {};

const modules = {
  'vscode': {
    workspace: {
      getConfiguration: (section) => ({ get: (key) => ({ 'scheelite.toolsFolder': toolsFolder })[`${section}.${key}`] }),
      createFileSystemWatcher: () => ({}),
      onDidChangeConfiguration: () => ({}),
      findFiles: async () => images.map((fsPath) => ({ fsPath })),
      fs: { stat: async (uri) => ({ mtime: fs.statSync(uri.fsPath).mtimeMs }) },
    },
    window: { showErrorMessage: (text) => seen.errors.push(text) },
    debug: {
      registerDebugAdapterDescriptorFactory: (type, factory) => Object.assign(debug[type] ??= {}, factory),
      registerDebugConfigurationProvider: (type, provider) => Object.assign(debug[type] ??= {}, provider),
    },
    DebugAdapterExecutable: function (command, args) { this.words = [command, ...args]; },
  },
  'vscode-languageclient/node': {
    LanguageClient: function (id, name, server, options) {
      this.start = async () => {
        const run = spawnSync(server.command, ['version'], { encoding: 'utf8' });
        if (run.error) throw run.error;
        seen.server = run.stdout.split(' ')[0];
        seen.languages = [...new Set(options.documentSelector.map((selector) => selector.language))];
      };
    },
  },
};
const load = Module._load;
Module._load = (name, ...rest) => modules[name] ?? load(name, ...rest);

async function main() {
  const manifest = require(`${extension}/package.json`);
  await require(`${extension}/${manifest.main}`).activate({ subscriptions: [] });
  const debugging = debug[manifest.contributes.debuggers[0].type];
  seen.adapter = debugging.createDebugAdapterDescriptor({}).words;
  seen.launch = await debugging.resolveDebugConfiguration(undefined, {});
  console.log(JSON.stringify(seen));
}

main();
