// Starts `jescape lsp`. All that the editor shows comes from there.
const {execFile} = require("node:child_process");
const {promisify} = require("node:util");
const vscode = require("vscode");
const {LanguageClient, RevealOutputChannelOn} = require("vscode-languageclient/node");

/** @type {LanguageClient | undefined} */
let client;

/** @param {vscode.OutputChannel} outputChannel */
async function start(outputChannel) {
  const settings = vscode.workspace.getConfiguration("jescape");
  const command = settings.get("path", "jescape");
  const cwd = vscode.workspace.workspaceFolders?.[0].uri.fsPath;
  try {
    // The client would only say that there is no connection.
    await promisify(execFile)(command, ["lsp", "--help"], {cwd});
  } catch (error) {
    outputChannel.appendLine(String(error));
    void vscode.window.showErrorMessage(
      "jescape cannot be run. Install release 0.2.0 or later, or name it in the setting jescape.path.",
    );
    return;
  }
  client = new LanguageClient(
    "jescape",
    {command, args: ["lsp", ...settings.get("arguments", [])], options: {cwd}},
    {
      documentSelector: ["java", "kotlin", "scala"].map((language) => ({scheme: "file", language})),
      initializationOptions: {hints: settings.get("hints"), lenses: settings.get("lenses")},
      synchronize: {configurationSection: "jescape"},
      outputChannel,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
    },
  );
  await client.start();
}

/** @returns {Promise<void>} */
async function deactivate() {
  if (client?.isRunning()) await client.dispose();
}

/** @param {vscode.ExtensionContext} context */
function activate(context) {
  const outputChannel = vscode.window.createOutputChannel("jescape");
  let started = start(outputChannel);
  // One after the other, or two servers could run.
  const restart = () => (started = started.then(deactivate, deactivate).then(() => start(outputChannel)));
  context.subscriptions.push(
    outputChannel,
    vscode.commands.registerCommand("jescape.restart", restart),
    vscode.workspace.onDidChangeConfiguration((change) => {
      if (["jescape.path", "jescape.arguments"].some((name) => change.affectsConfiguration(name))) restart();
    }),
  );
}

module.exports = {activate, deactivate};
