// Starts the language server, and tells VS Code how to start the debugger.
'use strict';

const path = require('path');
const vscode = require('vscode');

let client;

// With no folder set, the system looks on PATH.
function tool(name) {
  return path.join(vscode.workspace.getConfiguration('scheelite').get('toolsFolder'), name);
}

async function stopServer() {
  const stopping = client;
  client = undefined;
  if (stopping?.isRunning()) await stopping.stop();
}

async function startServer(projectFiles) {
  await stopServer();
  const command = tool('scheelite-lsp');
  try {
    // A copy of this folder that was not packed has no modules, and should still give colors and the debugger.
    const { LanguageClient } = require('vscode-languageclient/node');
    client = new LanguageClient('scheelite', 'Scheelite', { command }, {
      documentSelector: ['file', 'untitled'].flatMap((scheme) => ['tungsten', 'paint'].map((language) => ({ scheme, language }))),
      synchronize: { fileEvents: projectFiles },
    });
    await client.start();
  } catch (error) {
    const advice = error?.code === 'MODULE_NOT_FOUND' ? 'Install the extension from the .vsix that `make vsix` builds.'
      : 'Put the tools on PATH, or name their folder in the setting scheelite.toolsFolder.';
    vscode.window.showErrorMessage(`Cannot start ${command}. ${advice}`);
  }
}

// F5 with no launch.json gives an empty configuration. It then debugs the image that was built last.
async function resolveDebugConfiguration(folder, configuration) {
  if (configuration.program) return configuration;
  const images = await vscode.workspace.findFiles(folder ? new vscode.RelativePattern(folder, '**/*.elf') : '**/*.elf');
  const dated = await Promise.all(images.map(async (uri) => ({ uri, time: (await vscode.workspace.fs.stat(uri)).mtime })));
  if (!dated.length) {
    vscode.window.showErrorMessage('There is no image to debug. Build one with make, or set "program" in launch.json.');
    return undefined;
  }
  const program = dated.sort((a, b) => b.time - a.time)[0].uri.fsPath;
  return { type: 'fabdb', request: 'launch', name: path.basename(program), cwd: path.dirname(program), ...configuration, program };
}

function createDebugAdapterDescriptor(session) {
  return new vscode.DebugAdapterExecutable(tool('fabdb'), ['dap'], { cwd: session.workspaceFolder?.uri.fsPath });
}

function activate(context) {
  const projectFiles = vscode.workspace.createFileSystemWatcher('**/{*.w,*.paint,test.rc,Makefile}');
  context.subscriptions.push(
    projectFiles,
    vscode.debug.registerDebugAdapterDescriptorFactory('fabdb', { createDebugAdapterDescriptor }),
    vscode.debug.registerDebugConfigurationProvider('fabdb', { resolveDebugConfiguration }),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('scheelite') && startServer(projectFiles)),
  );
  return startServer(projectFiles);
}

module.exports = { activate, deactivate: stopServer };
