import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import * as protocol from "./protocol";

/** Asks for one of the releases of the chart at the cursor, or for values files. */
export async function chooseValues(client: LanguageClient, cursor: protocol.Cursor): Promise<void> {
  const releases = await client.sendRequest(protocol.releases, cursor);
  const items = releases.map((release) => ({
    label: release.label,
    description: release.chosen ? "chosen" : "",
    choose: async () => ({ release: release.id }),
  }));
  const other = { label: "Other values files…", choose: pickFiles };
  const item = await vscode.window.showQuickPick([...items, other], { title: "Render with" });
  const choice = await item?.choose();
  if (choice) await vscode.commands.executeCommand(protocol.choose, { ...cursor, ...choice });
}

async function pickFiles() {
  const filters = { Values: ["yaml", "yml", "json"] };
  const files = await vscode.window.showOpenDialog({ canSelectMany: true, filters });
  return files && { values: files.map((file) => file.fsPath) };
}
