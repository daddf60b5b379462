#include "lsp/Server.h"

#include "cli/Version.h"
#include "lsp/Columns.h"
#include "lsp/Diagnose.h"
#include "lsp/InstrHelp.h"
#include "lsp/Navigator.h"

#include <llvm/Support/LSP/Transport.h>

#include <poll.h>

namespace pw::lsp {
namespace {

namespace json = llvm::json;
namespace protocol = llvm::lsp;
using protocol::Callback;
using protocol::URIForFile;

// Stdin, which tells when the editor has nothing more to say for now.
class Input : public protocol::JSONTransportInput {
public:
  explicit Input(std::function<void()> onIdle) : onIdle(std::move(onIdle)) {
    // `poll` does not see into a buffer.
    std::setvbuf(stdin, nullptr, _IONBF, 0);
  }

  bool hasError() const override { return file.hasError(); }
  bool isEndOfInput() const override { return file.isEndOfInput(); }
  LogicalResult readDelimitedMessage(std::string &message) override { return file.readDelimitedMessage(message); }
  LogicalResult readStandardMessage(std::string &message) override {
    if (pollfd input{.fd = fileno(stdin), .events = POLLIN}; poll(&input, 1, 0) == 0)
      onIdle();
    return file.readStandardMessage(message);
  }

private:
  protocol::JSONTransportInputOverFile file{stdin};
  std::function<void()> onIdle;
};

// Work on it waits until it is needed, so that fast typing in a large file does not queue a compile for each key.
struct Document {
  std::string text;
  int64_t version = 0;
  bool isDiagnosed = false;
  bool isIndexed = false;
};

class Server {
public:
  explicit Server(const PipelineOptions &options);

  LogicalResult run();

private:
  void initialize(const protocol::NoParams &, Callback<json::Value> reply);
  void ignore(const protocol::NoParams &) {}
  void shutDown(const protocol::NoParams &, Callback<std::nullptr_t> reply);

  void open(const protocol::DidOpenTextDocumentParams &params);
  void change(const protocol::DidChangeTextDocumentParams &params);
  void close(const protocol::DidCloseTextDocumentParams &params);
  void publish(const URIForFile &uri, int64_t version, json::Array diagnostics);
  void diagnoseChanged();

  mlir::lsp::MLIRServer &indexOf(const URIForFile &uri);
  void define(const protocol::TextDocumentPositionParams &params, Callback<std::vector<protocol::Location>> reply);
  void findUses(const protocol::ReferenceParams &params, Callback<std::vector<protocol::Location>> reply);
  void hover(const protocol::TextDocumentPositionParams &params, Callback<std::optional<protocol::Hover>> reply);
  void outline(const protocol::DocumentSymbolParams &params, Callback<std::vector<protocol::DocumentSymbol>> reply);
  void complete(const protocol::CompletionParams &params, Callback<protocol::CompletionList> reply);

  const PipelineOptions &options;
  protocol::JSONTransport transport{std::make_unique<Input>([this] { diagnoseChanged(); }), llvm::outs()};
  protocol::MessageHandler messages{transport};
  std::map<URIForFile, Document> documents;
  Navigator navigator;
  bool isShutDown = false;
};

Server::Server(const PipelineOptions &options) : options(options) {
  messages.method("initialize", this, &Server::initialize);
  messages.notification("initialized", this, &Server::ignore);
  messages.method("shutdown", this, &Server::shutDown);
  messages.notification("textDocument/didOpen", this, &Server::open);
  messages.notification("textDocument/didChange", this, &Server::change);
  messages.notification("textDocument/didClose", this, &Server::close);
  messages.method("textDocument/definition", this, &Server::define);
  messages.method("textDocument/references", this, &Server::findUses);
  messages.method("textDocument/hover", this, &Server::hover);
  messages.method("textDocument/documentSymbol", this, &Server::outline);
  messages.method("textDocument/completion", this, &Server::complete);
}

LogicalResult Server::run() {
  // Its only error is that the editor has hung up.
  llvm::consumeError(transport.run(messages));
  return success(isShutDown);
}

void Server::initialize(const protocol::NoParams &, Callback<json::Value> reply) {
  // LLVM applies partial changes by bytes, which is wrong on a line that is not ASCII.
  json::Object sync{{"openClose", true}, {"change", static_cast<int>(protocol::TextDocumentSyncKind::Full)}};
  json::Object completion{{"triggerCharacters", json::Array{".", "%", "!", "#", "^", "<"}}};
  const auto [name, version] = StringRef(versionLine()).split(' ');
  reply(json::Object{{"serverInfo", json::Object{{"name", name}, {"version", version}}},
                     {"capabilities", json::Object{{"textDocumentSync", std::move(sync)},
                                                   {"completionProvider", std::move(completion)},
                                                   {"definitionProvider", true},
                                                   {"referencesProvider", true},
                                                   {"hoverProvider", true},
                                                   {"documentSymbolProvider", true}}}});
}

void Server::shutDown(const protocol::NoParams &, Callback<std::nullptr_t> reply) {
  diagnoseChanged();
  isShutDown = true;
  reply(nullptr);
}

void Server::open(const protocol::DidOpenTextDocumentParams &params) {
  documents[params.textDocument.uri] = {params.textDocument.text, params.textDocument.version};
  diagnoseChanged();
}

void Server::change(const protocol::DidChangeTextDocumentParams &params) {
  const auto found = documents.find(params.textDocument.uri);
  if (found == documents.end())
    return;
  std::string text = std::move(found->second.text);
  if (failed(protocol::TextDocumentContentChangeEvent::applyTo(params.contentChanges, text)))
    protocol::Logger::error("a change lies outside {0}", params.textDocument.uri.file());
  found->second = {std::move(text), params.textDocument.version};
}

void Server::close(const protocol::DidCloseTextDocumentParams &params) {
  if (const auto closed = documents.extract(params.textDocument.uri)) {
    navigator.server().removeDocument(closed.key());
    publish(closed.key(), closed.mapped().version, {});
  }
}

void Server::publish(const URIForFile &uri, int64_t version, json::Array diagnostics) {
  transport.notify("textDocument/publishDiagnostics",
                   json::Object{{"uri", uri}, {"version", version}, {"diagnostics", std::move(diagnostics)}});
}

void Server::diagnoseChanged() {
  for (auto &[uri, document] : documents)
    if (!std::exchange(document.isDiagnosed, true))
      publish(uri, document.version, diagnose(uri, document.text, options));
}

mlir::lsp::MLIRServer &Server::indexOf(const URIForFile &uri) {
  if (const auto found = documents.find(uri); found != documents.end() && !std::exchange(found->second.isIndexed, true))
    navigator.update(uri, found->second.text);
  return navigator.server();
}

void Server::define(const protocol::TextDocumentPositionParams &params,
                    Callback<std::vector<protocol::Location>> reply) {
  std::vector<protocol::Location> places;
  indexOf(params.textDocument.uri).getLocationsOf(params.textDocument.uri, params.position, places);
  reply(std::move(places));
}

void Server::findUses(const protocol::ReferenceParams &params, Callback<std::vector<protocol::Location>> reply) {
  std::vector<protocol::Location> places;
  indexOf(params.textDocument.uri).findReferencesOf(params.textDocument.uri, params.position, places);
  // MLIR's server puts the definition first.
  if (!params.context.includeDeclaration && !places.empty())
    places.erase(places.begin());
  reply(std::move(places));
}

// It needs no parse, so it also helps while the operands are still to be written.
std::optional<protocol::Hover> instructionAt(StringRef text, protocol::Position position) {
  for (int skipped = 0; skipped < position.line && !text.empty(); ++skipped)
    text = text.split('\n').second;
  const std::string line = withOneBytePerColumn(text.split('\n').first);
  const auto isInName = [](char each) { return llvm::isAlnum(each) || StringRef("._%!#@").contains(each); };
  const StringRef before = StringRef(line).take_front(position.character);
  const int start = std::find_if_not(before.rbegin(), before.rend(), isInName).base() - before.begin();
  StringRef name = StringRef(line).drop_front(start).take_while(isInName);
  protocol::Hover hover({{position.line, start}, {position.line, start + static_cast<int>(name.size())}});
  const InstrRecord *record = name.consume_front("pto.") ? findRecord(name) : nullptr;
  if (!record)
    return std::nullopt;
  hover.contents.value = markdownOf(*record);
  return hover;
}

void Server::hover(const protocol::TextDocumentPositionParams &params, Callback<std::optional<protocol::Hover>> reply) {
  const URIForFile &uri = params.textDocument.uri;
  const auto found = documents.find(uri);
  const auto help = found == documents.end() ? std::nullopt : instructionAt(found->second.text, params.position);
  reply(help ? help : indexOf(uri).findHover(uri, params.position));
}

void Server::outline(const protocol::DocumentSymbolParams &params,
                     Callback<std::vector<protocol::DocumentSymbol>> reply) {
  std::vector<protocol::DocumentSymbol> symbols;
  indexOf(params.textDocument.uri).findDocumentSymbols(params.textDocument.uri, symbols);
  reply(std::move(symbols));
}

void Server::complete(const protocol::CompletionParams &params, Callback<protocol::CompletionList> reply) {
  protocol::CompletionList list =
      indexOf(params.textDocument.uri).getCodeCompletion(params.textDocument.uri, params.position);
  for (protocol::CompletionItem &item : list.items)
    if (const InstrRecord *record = item.detail == "operation" ? findRecord(item.label) : nullptr) {
      item.detail = record->summary;
      item.documentation = {protocol::MarkupKind::Markdown, markdownOf(*record)};
    }
  reply(std::move(list));
}

} // namespace

LogicalResult serve(const PipelineOptions &options) { return Server(options).run(); }

} // namespace pw::lsp
