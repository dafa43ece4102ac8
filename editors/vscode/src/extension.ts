import * as vscode from "vscode";
import { LanguageClient } from "vscode-languageclient/node";
import { Previews } from "./previews";
import type { Cursor } from "./protocol";
import { chooseValues } from "./values";

let running: LanguageClient | undefined;

const settings = () => vscode.workspace.getConfiguration("chartwright");
const command = () => settings().get("path", "render");

export async function activate(context: vscode.ExtensionContext): Promise<void> {
  const client = createClient(context.extensionPath);
  const previews = new Previews(client);
  const atCursor = (name: string, run: (cursor: Cursor, file: vscode.Uri) => Promise<void>) =>
    vscode.commands.registerCommand(name, async () => {
      const editor = vscode.window.activeTextEditor;
      if (editor?.document.uri.scheme !== "file") return;
      const { document, selection } = editor;
      const converter = client.code2ProtocolConverter;
      await run(converter.asTextDocumentPositionParams(document, selection.active), document.uri);
    });
  context.subscriptions.push(
    previews.register(),
    atCursor("chartwright.openPreview", (cursor, file) => previews.open(file, cursor)),
    atCursor("chartwright.chooseValues", (cursor) => chooseValues(client, cursor)),
    vscode.commands.registerCommand("chartwright.restart", () => client.restart()),
  );
  running = client;
  await client.start().catch(explainFailure);
}

export async function deactivate(): Promise<void> {
  if (running?.isRunning()) await running.stop();
}

function createClient(folder: string): LanguageClient {
  const patterns = ["**/*.{yaml,yml,tpl,json}", "**/templates/**"];
  return new LanguageClient(
    "chartwright",
    // Not in the workspace, where Windows would look for the command first.
    { command: command(), args: ["lsp"], options: { cwd: folder } },
    {
      documentSelector: patterns.map((pattern) => ({ scheme: "file", pattern })),
      initializationOptions: settings,
      synchronize: { configurationSection: "chartwright" },
    },
  );
}

function explainFailure(): void {
  const cure = "Put it on your PATH or set chartwright.path, and reload the window.";
  void vscode.window.showErrorMessage(`chartwright cannot start "${command()}". ${cure}`);
}
