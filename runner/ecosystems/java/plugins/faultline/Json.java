package faultline;

/** Builds a JSON object. The agent uses no library, since the project may need another version. */
final class Json {
  private static final int MAX_TEXT = 8000;

  private final StringBuilder fields = new StringBuilder();

  Json put(String name, String value) {
    return putEncoded(name, quote(value));
  }

  Json put(String name, boolean value) {
    return putEncoded(name, String.valueOf(value));
  }

  Json put(String name, Json value) {
    return putEncoded(name, value.toString());
  }

  Json putList(String name, String only) {
    return putEncoded(name, "[" + quote(only) + "]");
  }

  Json putList(String name, Json only) {
    return putEncoded(name, "[" + only + "]");
  }

  @Override
  public String toString() {
    return "{" + fields + "}";
  }

  private Json putEncoded(String name, String value) {
    fields.append(fields.length() == 0 ? "" : ",").append(quote(name)).append(':').append(value);
    return this;
  }

  private static String quote(String text) {
    StringBuilder quoted = new StringBuilder("\"");
    for (char each : text.substring(0, Math.min(text.length(), MAX_TEXT)).toCharArray()) {
      if (each < ' ' || each == '"' || each == '\\') {
        quoted.append(each < 0x10 ? "\\u000" : "\\u00").append(Integer.toHexString(each));
      } else {
        quoted.append(each);
      }
    }
    return quoted.append('"').toString();
  }
}
