package io.github.planassert.internal.spark.places;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.xbean.asm9.Label;
import org.apache.xbean.asm9.Opcodes;
import org.apache.xbean.asm9.Type;
import org.apache.xbean.asm9.commons.AnalyzerAdapter;

/**
 * Follows a method's parameters to its calls. What Spark makes of one, such as a filtered Dataset,
 * counts as that parameter. What it takes from a field or from another method is numbered on from
 * the last parameter.
 */
final class BodyReader extends AnalyzerAdapter {
  private static final Pattern STAR = Pattern.compile("(?s)(.*[.(, ])?\\*[ )]*");
  private static final Pattern COUNTS_ROWS = Pattern.compile("(?i)count\\s*\\(\\s*\\*");

  private static final Pattern FETCHED = Pattern.compile("L.*/(Dataset|Object);");

  private record Parameter(int position) {}

  private final List<Type> parameters;
  private final Type result;
  private final Set<String> texts = new HashSet<>();
  private final Consumer<CallSites.Body> onEnd;
  private final List<CallSites.Site> sites = new ArrayList<>();
  private final Map<Label, Integer> sitesBefore = new HashMap<>();
  private final Map<Label, List<List<Object>>> jumpsTo = new HashMap<>();
  private final List<List<Object>> arriving = new ArrayList<>();
  private int line;
  private int fetched;
  private int stars;
  private boolean starIsOnStack;

  BodyReader(
      String owner, int access, String name, String descriptor, Consumer<CallSites.Body> onEnd) {

    super(Opcodes.ASM9, owner, access, name, descriptor, null);

    this.onEnd = onEnd;
    parameters = List.of(Type.getArgumentTypes(descriptor));
    result = Type.getReturnType(descriptor);
    int slot = (access & Opcodes.ACC_STATIC) == 0 ? 1 : 0;
    for (int i = 0; i < parameters.size(); slot += parameters.get(i++).getSize()) {
      if (parameters.get(i).getSort() == Type.OBJECT) {
        locals.set(slot, new Parameter(i));
      }
    }
  }

  @Override
  public void visitLineNumber(int number, Label start) {
    line = number;
  }

  @Override
  public void visitLdcInsn(Object value) {
    super.visitLdcInsn(value);
    if (value instanceof String text) {
      texts.add(text);
      starIsOnStack = STAR.matcher(text).matches() && !COUNTS_ROWS.matcher(text).find();
      stars += starIsOnStack ? 1 : 0;
    }
  }

  @Override
  public void visitTypeInsn(int opcode, String type) {
    if (opcode != Opcodes.CHECKCAST
        || stack == null
        || !(stack.get(stack.size() - 1) instanceof Parameter)) {
      super.visitTypeInsn(opcode, type);
    }
  }

  @Override
  public void visitMethodInsn(
      int opcode, String owner, String name, String descriptor, boolean isInterface) {
    stars -= starIsOnStack && name.equals("count") ? 1 : 0;
    starIsOnStack &= name.equals("col");
    List<Type> types = List.of(Type.getArgumentTypes(descriptor));
    List<Integer> arguments = new ArrayList<>();
    int depth = 0;
    for (int i = types.size() - 1; i >= 0; i--) {
      depth += types.get(i).getSize();
      arguments.add(0, parameterAt(depth));
    }
    int receiver = opcode == Opcodes.INVOKESTATIC ? -1 : parameterAt(depth + 1);
    sites.add(new CallSites.Site(line, owner, name, types, receiver, arguments, false));
    super.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
    int source = name.equals("broadcast") && arguments.size() == 1 ? arguments.get(0) : receiver;
    if (source >= 0
        && owner.startsWith("org/apache/spark/sql/")
        && Type.getReturnType(descriptor).getSort() == Type.OBJECT) {
      stack.set(stack.size() - 1, new Parameter(source));
    } else if (!owner.startsWith("org/apache/spark/")) {
      noteFetched(Type.getReturnType(descriptor));
    }
  }

  @Override
  public void visitFieldInsn(int opcode, String owner, String name, String descriptor) {
    super.visitFieldInsn(opcode, owner, name, descriptor);
    if (opcode == Opcodes.GETFIELD || opcode == Opcodes.GETSTATIC) {
      noteFetched(Type.getType(descriptor));
    }
  }

  private void noteFetched(Type type) {
    if (stack != null && FETCHED.matcher(type.getDescriptor()).matches()) {
      stack.set(stack.size() - 1, new Parameter(parameters.size() + fetched++));
    }
  }

  @Override
  public void visitLabel(Label label) {
    super.visitLabel(label);
    sitesBefore.put(label, sites.size());
    arriving.clear();
    arriving.addAll(jumpsTo.getOrDefault(label, List.of()));
  }

  @Override
  public void visitJumpInsn(int opcode, Label target) {
    List<Object> before = values();
    super.visitJumpInsn(opcode, target);
    jumpsTo
        .computeIfAbsent(target, unused -> new ArrayList<>())
        .add(opcode == Opcodes.GOTO ? before : values());
    for (int i = sitesBefore.getOrDefault(target, sites.size()); i < sites.size(); i++) {
      CallSites.Site site = sites.get(i);
      sites.set(
          i,
          new CallSites.Site(
              site.line(),
              site.owner(),
              site.name(),
              site.types(),
              site.receiver(),
              site.arguments(),
              true));
    }
  }

  /** Where ways meet, a value is still a parameter if it is the same on all of them. */
  @Override
  public void visitFrame(
      int type, int localCount, Object[] localTypes, int stackCount, Object[] stackTypes) {
    if (locals != null) {
      arriving.add(values());
    }
    super.visitFrame(type, localCount, localTypes, stackCount, stackTypes);
    for (int i = 0; i < stack.size() + locals.size(); i++) {
      int position = i;
      List<Object> met =
          arriving.stream()
              .map(values -> position < values.size() ? values.get(position) : "")
              .distinct()
              .toList();
      if (met.size() == 1 && met.get(0) instanceof Parameter parameter) {
        (i < stack.size() ? stack : locals).set(i < stack.size() ? i : i - stack.size(), parameter);
      }
    }
  }

  @Override
  public void visitEnd() {
    onEnd.accept(
        new CallSites.Body(parameters, result, List.copyOf(sites), Set.copyOf(texts), stars > 0));
  }

  private List<Object> values() {
    return locals == null ? List.of() : Stream.concat(stack.stream(), locals.stream()).toList();
  }

  private int parameterAt(int depth) {
    return stack != null && stack.get(stack.size() - depth) instanceof Parameter parameter
        ? parameter.position()
        : -1;
  }
}
