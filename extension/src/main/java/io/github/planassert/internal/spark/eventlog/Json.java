package io.github.planassert.internal.spark.eventlog;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;

/** Walks JSON as it streams by. Whatever a reader does not take is skipped. */
final class Json {
  private Json() {}

  /** Is called with the parser at a field's value. */
  interface FieldReader {
    void read(String name) throws IOException;
  }

  /** Is called with the parser at an element. */
  interface ElementReader {
    void read() throws IOException;
  }

  static void fields(JsonParser json, FieldReader reader) throws IOException {
    if (json.currentToken() == JsonToken.START_OBJECT) {
      remainingFields(json, reader);
    }
  }

  /** For an object that the parser is already within. */
  static void remainingFields(JsonParser json, FieldReader reader) throws IOException {
    for (String name = json.nextFieldName(); name != null; name = json.nextFieldName()) {
      json.nextToken();
      reader.read(name);
      json.skipChildren();
    }
  }

  static void elements(JsonParser json, ElementReader reader) throws IOException {
    if (json.currentToken() != JsonToken.START_ARRAY) {
      return;
    }
    while (json.nextToken() != JsonToken.END_ARRAY) {
      reader.read();
      json.skipChildren();
    }
  }

  /** The fields of an object that have single values and a wanted name. */
  static Map<String, String> texts(JsonParser json, Predicate<String> wanted) throws IOException {
    Map<String, String> texts = new HashMap<>();
    fields(
        json,
        name -> {
          if (json.currentToken().isScalarValue() && wanted.test(name)) {
            texts.put(name, json.getText());
          }
        });
    return texts;
  }
}
