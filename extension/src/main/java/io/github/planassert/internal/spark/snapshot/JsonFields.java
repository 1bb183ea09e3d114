package io.github.planassert.internal.spark.snapshot;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.databind.JsonNode;
import io.github.planassert.internal.spark.bridge.ByteSizes;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.BiPredicate;
import org.jspecify.annotations.Nullable;

/** One object of a sizes file. Every error names the file and the place in it. */
record JsonFields(String file, String place, JsonNode object) {
  static final String FORM =
      "{\"tables\": {\"orders\": {\"size\": \"2TB\", \"rows\": 9000000000}}}";

  /** The keys of the object; none if it is left out. */
  List<String> keys() {
    if (!object.isObject() && (place.isEmpty() || !(object.isMissingNode() || object.isNull()))) {
      throw invalid("must be a JSON object. The form is " + FORM);
    }
    List<String> keys = new ArrayList<>();
    object.fieldNames().forEachRemaining(keys::add);
    return keys;
  }

  JsonFields only(String... allowed) {
    for (String key : keys()) {
      if (!List.of(allowed).contains(key)) {
        throw invalid(
            "has the unknown key \""
                + key
                + "\". The keys are "
                + String.join(", ", allowed)
                + ".");
      }
    }
    return this;
  }

  boolean has(String key) {
    return object.hasNonNull(key);
  }

  JsonFields at(String key) {
    return new JsonFields(file, place.isEmpty() ? key : place + "." + key, object.path(key));
  }

  @Nullable Long count(String key) {
    if (!has(key)) {
      return null;
    }
    JsonNode value = object.get(key);
    if (!value.isNumber()
        || !value.canConvertToLong()
        || !value.canConvertToExactIntegral()
        || value.asLong() < 0) {
      throw at(key)
          .invalid(
              "is " + value + ", but must be a whole number that is not negative, without quotes.");
    }
    return value.asLong();
  }

  long bytes(String key) {
    JsonNode size = object.path(key);
    if (!size.isNumber() && !size.isTextual()) {
      throw invalid("needs a \"" + key + "\": a number of bytes, or text such as \"2TB\".");
    }
    return size.isNumber()
        ? requireNonNull(count(key))
        : ByteSizes.parse(size.asText(), file + " at " + at(key).place);
  }

  @Nullable Boolean flag(String key) {
    if (has(key) && !object.get(key).isBoolean()) {
      throw at(key).invalid("must be true or false, without quotes.");
    }
    return has(key) ? object.get(key).asBoolean() : null;
  }

  @Nullable String text(String key) {
    if (object.path(key).isContainerNode()) {
      throw at(key).invalid("must be a single value, such as \"200\".");
    }
    return has(key) ? object.get(key).asText() : null;
  }

  String requiredText(String key) {
    return Optional.ofNullable(text(key)).orElseThrow(() -> invalid("needs a \"" + key + "\"."));
  }

  List<String> texts(String key) {
    List<String> texts = new ArrayList<>();
    object.path(key).forEach(element -> texts.add(element.isTextual() ? element.asText() : ""));
    if (has(key) && (!object.get(key).isArray() || texts.contains(""))) {
      throw at(key).invalid("must be a list of texts, such as [\"day\"].");
    }
    return texts;
  }

  /** The object as settings, each of which must be a known one. */
  Map<String, String> settings(BiPredicate<String, String> known) {
    Map<String, String> settings = new TreeMap<>();
    for (String key : keys()) {
      if (!known.test(key, object.path(key).asText())) {
        throw invalid(
            "has \""
                + key
                + "\", which is none of the keys that a snapshot may hold. Remove it, and set it in the test.");
      }
      settings.put(key, requiredText(key));
    }
    return settings;
  }

  IllegalArgumentException invalid(String problem) {
    return new IllegalArgumentException(
        file + " at " + (place.isEmpty() ? "the top level" : place) + ": " + problem);
  }
}
