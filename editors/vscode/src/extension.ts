// Starts `clvet lsp`. The server decides which C, C++ and Python files hold kernels.
import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const command = workspace.getConfiguration("clvet").get("path", "clvet");
  const languages = ["opencl", "c", "cpp", "python"];
  client = new LanguageClient(
    "clvet",
    "clvet",
    { command, args: ["lsp"] },
    {
      documentSelector: [
        ...languages.map((language) => ({ scheme: "file", language })),
        { scheme: "untitled", language: "opencl" },
        { scheme: "file", pattern: "**/.clvet.yaml" },
      ],
    },
  );
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
