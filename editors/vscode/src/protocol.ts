// What the server adds to the protocol. docs/editors.md describes it.

import {
  type Location,
  NotificationType,
  RequestType,
  type TextDocumentPositionParams,
} from "vscode-languageclient/node";

export interface Preview {
  text: string;
  lines: { template?: Location; value?: Location }[];
}

export interface Release {
  id?: string;
  label: string;
  chosen: boolean;
}

export type Cursor = TextDocumentPositionParams;

export const preview = new RequestType<Cursor, Preview, void>("chartwright/preview");
export const previewsChanged = new NotificationType<object>("chartwright/previewsChanged");
export const releases = new RequestType<Cursor, Release[], void>("chartwright/releases");
export const choose = "chartwright.choose";
