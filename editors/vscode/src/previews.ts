import * as vscode from "vscode";
import type { LanguageClient } from "vscode-languageclient/node";
import * as protocol from "./protocol";

const scheme = "chartwright-preview";

/** Read-only documents with the output of a file. The query of each URI says which file. */
export class Previews implements vscode.TextDocumentContentProvider, vscode.DefinitionProvider {
  private readonly changed = new vscode.EventEmitter<vscode.Uri>();
  private readonly shown = new Map<string, protocol.Preview>();
  readonly onDidChange = this.changed.event;

  constructor(private readonly client: LanguageClient) {}

  register(): vscode.Disposable {
    return vscode.Disposable.from(
      this.changed,
      this.client.onNotification(protocol.previewsChanged, () => this.refresh()),
      vscode.workspace.registerTextDocumentContentProvider(scheme, this),
      vscode.workspace.onDidCloseTextDocument(({ uri }) => this.shown.delete(uri.toString())),
      vscode.languages.registerDefinitionProvider({ scheme }, this),
    );
  }

  async open(file: vscode.Uri, cursor: protocol.Cursor): Promise<void> {
    const path = `${file.path.replace(/\.\w+$/, "")} (rendered).yaml`;
    const uri = vscode.Uri.from({ scheme, path, query: JSON.stringify(cursor) });
    const viewColumn = vscode.ViewColumn.Beside;
    await vscode.window.showTextDocument(uri, { viewColumn, preserveFocus: true, preview: false });
  }

  private refresh(): void {
    for (const { uri } of vscode.workspace.textDocuments) {
      if (uri.scheme === scheme) this.changed.fire(uri);
    }
  }

  async provideTextDocumentContent(uri: vscode.Uri, token: vscode.CancellationToken) {
    const preview = await this.client.sendRequest(protocol.preview, JSON.parse(uri.query), token);
    this.shown.set(uri.toString(), preview);
    return preview.text;
  }

  provideDefinition(document: vscode.TextDocument, position: vscode.Position): vscode.Location[] {
    const line = this.shown.get(document.uri.toString())?.lines[position.line];
    // On a key it leads to the template, and after the key to where the value was set.
    const isInValue = document.lineAt(position).text.slice(0, position.character).includes(":");
    const source = (isInValue ? line?.value : undefined) ?? line?.template ?? line?.value;
    return source ? [this.client.protocol2CodeConverter.asLocation(source)] : [];
  }
}
