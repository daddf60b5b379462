#include "dialect/ParseText.h"

#include "dialect/SourceNames.h"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Regex.h>
#include <mlir/AsmParser/AsmParser.h>
#include <mlir/AsmParser/AsmParserState.h>

namespace pw {
namespace {

class TextParser {
public:
  TextParser(const llvm::SourceMgr &source, MLIRContext &context)
      : source(source), context(context), buffer(*source.getMemoryBuffer(source.getMainFileID())) {}

  bool isSafe() { return succeeded(checkIsText()) && succeeded(checkWhatMlirCannotTake()); }

  OwningOpRef<ModuleOp> parse() {
    if (!isSafe())
      return nullptr;
    const ScopedDiagnosticHandler suggestions(&context, [this](Diagnostic &diagnostic) {
      suggestOpName(diagnostic);
      return failure();
    });
    // Keeping the parser's state costs time, and only a `loc(...)` hides an op's place.
    AsmParserState state;
    const bool hasLocations = buffer.getBuffer().contains("loc(");
    Block block;
    if (failed(parseAsmSourceFile(source, &block, ParserConfig(&context, /*verifyAfterParse=*/false),
                                  hasLocations ? &state : nullptr)))
      return nullptr;
    restorePlaces(state);
    if (llvm::hasSingleElement(block) && isa<ModuleOp>(block.front())) {
      auto module = cast<ModuleOp>(block.front());
      module->remove();
      return module;
    }
    OwningOpRef<ModuleOp> module = ModuleOp::create(placeAt(buffer.getBufferStart()));
    module->getBody()->getOperations().splice(module->begin(), block.getOperations());
    return module;
  }

private:
  FileLineColLoc placeAt(const char *character) {
    const auto [line, column] = source.getLineAndColumn(SMLoc::getFromPointer(character));
    return FileLineColLoc::get(&context, buffer.getBufferIdentifier(), line, column);
  }

  LogicalResult checkIsText() {
    const StringRef text = buffer.getBuffer();
    // Column 0 keeps the line, which is not text, out of the message.
    const auto refuse = [&] { return emitError(FileLineColLoc::get(&context, buffer.getBufferIdentifier(), 1, 0)); };
    if (text.size() > kMaxSourceBytes)
      return refuse() << "the file is larger than the limit of " << (kMaxSourceBytes >> 20) << " MiB";
    if (text.starts_with(StringRef("PTOBC\0", 6)))
      return refuse() << "this is PTO bytecode (.ptobc), which is not supported; decode it to text with `ptobc decode`";
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF"))
      return refuse() << "the file is UTF-16; save it as UTF-8";
    if (text.contains('\0'))
      return refuse() << "this is a binary file, not PTO text";
    return success();
  }

  // MLIR's parser crashes on `array<index: ...>`, also through an alias.
  bool opensUnsizedArray(const char *bracket) const {
    StringRef before = StringRef(buffer.getBufferStart(), bracket - buffer.getBufferStart()).rtrim();
    if (!before.consume_back("array") || before.ends_with("_"))
      return false;
    const StringRef after = StringRef(bracket + 1, buffer.getBufferEnd() - bracket - 1).ltrim();
    return after.empty() || !llvm::isAlpha(after.front()) || after.starts_with("index");
  }

  LogicalResult checkWhatMlirCannotTake() {
    unsigned depth = 0;
    // The buffer ends with a null, so looking one ahead is safe.
    for (const char *at = buffer.getBufferStart(); *at != '\0'; ++at) {
      switch (*at) {
      case '<':
        if (opensUnsizedArray(at))
          return emitError(placeAt(at)) << "an array attribute takes a type of fixed width, such as i64";
        [[fallthrough]];
      case '{':
      case '(':
      case '[':
        if (++depth > kMaxNesting)
          return emitError(placeAt(at)) << "brackets are nested deeper than the limit of " << kMaxNesting;
        break;
      case '}':
      case ')':
      case ']':
      case '>':
        depth -= depth > 0 ? 1 : 0;
        break;
      case '#':
        // MLIR's parser makes room for as many results as a use such as `%x#3` supposes.
        if (std::strspn(at + 1, "0123456789") > 4)
          return emitError(placeAt(at)) << "this result number is past the limit of 9999";
        break;
      case '-':
        at += at[1] == '>' ? 1 : 0;
        break;
      case '/':
        at += at[1] == '/' ? std::strcspn(at, "\r\n") - 1 : 0;
        break;
      case '"':
        while (at[1] != '\0' && at[1] != '"')
          at += at[1] == '\\' && at[2] != '\0' ? 2 : 1;
        at += at[1] == '"' ? 1 : 0;
        break;
      default:
        break;
      }
    }
    return success();
  }

  void suggestOpName(Diagnostic &diagnostic) {
    const std::string message = diagnostic.str();
    SmallVector<StringRef> match;
    if (!llvm::Regex("^custom op '([^']*)' is unknown").match(message, &match) &&
        !llvm::Regex("^unregistered operation '([^']*)' found").match(message, &match))
      return;
    Diagnostic reworded(diagnostic.getLocation(), diagnostic.getSeverity());
    reworded << describeUnknownOp(match[1], context);
    diagnostic = std::move(reworded);
  }

  Location withPlace(Location location, SMLoc start) {
    const FileLineColLoc place = placeAt(start.getPointer());
    return location == place || isa<UnknownLoc>(location) ? Location(place) : withClientLocation(place, location);
  }

  void restorePlaces(const AsmParserState &state) {
    for (const AsmParserState::OperationDefinition &definition : state.getOpDefs())
      definition.op->setLoc(withPlace(definition.op->getLoc(), definition.loc.Start));
    for (const AsmParserState::BlockDefinition &definition : state.getBlockDefs())
      for (auto [argument, name] : llvm::zip(definition.block->getArguments(), definition.arguments))
        if (name.loc.isValid())
          argument.setLoc(withPlace(argument.getLoc(), name.loc.Start));
  }

  const llvm::SourceMgr &source;
  MLIRContext &context;
  const llvm::MemoryBuffer &buffer;
};

} // namespace

bool isSafeToParse(const llvm::SourceMgr &source, MLIRContext &context) { return TextParser(source, context).isSafe(); }

OwningOpRef<ModuleOp> parseText(const llvm::SourceMgr &source, MLIRContext &context) {
  return TextParser(source, context).parse();
}

std::string describeUnknownOp(StringRef name, MLIRContext &context) {
  if (name == "pto.fusion_region" || name == "pto.yield")
    return ("'" + name + "' is not supported: fusion regions are ptoas's own; compile the kernel as it was before")
        .str();
  if (name == "pto.section.simt")
    return "'pto.section.simt' is not supported: SIMT code needs the vpto back end";
  const StringRef start = name.take_front(64);
  const auto distance = [&](RegisteredOperationName known) { return start.edit_distance(known.getStringRef()); };
  const RegisteredOperationName nearest = std::ranges::min(context.getRegisteredOperations(), {}, distance);
  return ("unknown op '" + name + "'; the nearest known one is '" + nearest.getStringRef() + "'").str();
}

} // namespace pw
