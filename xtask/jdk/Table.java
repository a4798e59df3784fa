import java.lang.reflect.Constructor;
import java.lang.reflect.Executable;
import java.lang.reflect.Field;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.net.URI;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Prints the types of the running JDK's common packages, as `src/extract/graph/java/jdk.txt`. */
final class Table {
  private static final String CORE =
      "io lang lang.annotation lang.ref lang.reflect math net nio nio.charset nio.file text time"
          + " time.format time.temporal util util.concurrent util.concurrent.atomic"
          + " util.concurrent.locks util.function util.regex util.stream";

  /** Of these, mostly what each method gives is kept. */
  private static final String OUTLINED =
      "java.beans java.lang.invoke java.net.http java.nio.channels java.nio.file.attribute"
          + " java.security java.security.cert java.sql java.util.jar java.util.logging java.util.zip"
          + " javax.crypto javax.lang.model javax.lang.model.element javax.lang.model.type"
          + " javax.net.ssl javax.sql javax.xml.namespace javax.xml.stream org.w3c.dom org.xml.sax";

  private final Map<String, Class<?>> classes = new TreeMap<>();
  private final Map<String, Integer> namesakes = new TreeMap<>();

  public static void main(String[] arguments) throws Exception {
    Table table = new Table();
    for (String name : CORE.split(" ")) {
      table.addPackage("java." + name);
    }
    for (String name : OUTLINED.split(" ")) {
      table.addPackage(name);
    }
    table.classes.values().forEach(table::print);
  }

  private void addPackage(String name) throws Exception {
    Module module = ModuleLayer.boot().modules().stream()
        .filter(it -> it.getPackages().contains(name)).findAny().orElseThrow();
    Path folder = FileSystems.getFileSystem(URI.create("jrt:/"))
        .getPath("modules", module.getName(), name.replace('.', '/'));
    try (Stream<Path> files = Files.list(folder)) {
      for (String file : files.map(it -> it.getFileName().toString()).toList()) {
        if (file.matches("\\w+\\.class")) {
          add(Class.forName(module, name + "." + file.replace(".class", "")));
        }
      }
    }
  }

  private static boolean isVisible(int modifiers) {
    return Modifier.isPublic(modifiers) || Modifier.isProtected(modifiers);
  }

  private void add(Class<?> type) {
    if (isVisible(type.getModifiers()) && classes.put(type.getCanonicalName(), type) == null) {
      namesakes.merge(shortName(type), 1, Integer::sum);
      Arrays.stream(type.getDeclaredClasses()).forEach(this::add);
    }
  }

  private boolean has(Class<?> type) {
    return classes.containsKey(type.getCanonicalName());
  }

  private static String shortName(Class<?> type) {
    return type.getCanonicalName().substring(type.getPackageName().length() + 1);
  }

  private void print(Class<?> type) {
    String kind = type.isInterface() ? "interface" : isFinal(type) ? "final" : "class";
    String header = type.getCanonicalName() + " " + kind + " " + variables(type.getTypeParameters());
    System.out.println(header + "(" + spell(supertypes(type).stream(), ",") + ")");

    Map<String, Set<String>> members = new TreeMap<>();
    Map<String, List<Executable>> overloads = new TreeMap<>();
    for (Constructor<?> it : type.getConstructors()) {
      if (type.getTypeParameters().length > 0) {
        overloads.computeIfAbsent("new", name -> new ArrayList<>()).add(it);
      }
    }
    // The members of a hidden superclass count as the class's own.
    for (Class<?> at = type; at == type || (at != null && !has(at)); at = at.getSuperclass()) {
      for (Field it : at.getDeclaredFields()) {
        if (isVisible(it.getModifiers())) {
          members.computeIfAbsent(spell(it.getGenericType()), key -> new TreeSet<>()).add(it.getName());
        }
      }
      for (Method it : at.getDeclaredMethods()) {
        boolean isNameable = at == type || has(it.getReturnType()) || it.getReturnType().isPrimitive();
        if (isVisible(it.getModifiers()) && !it.isSynthetic() && isNameable) {
          overloads.computeIfAbsent(it.getName(), name -> new ArrayList<>()).add(it);
        }
      }
    }
    overloads.forEach((name, all) -> {
      boolean isPlain = (all.size() > 1 || isOutlined(type))
          && all.stream().allMatch(it -> isPlain(type, it))
          && all.stream().map(this::result).distinct().count() == 1;
      for (Executable it : all) {
        if (isPlain || !isInherited(type, it)) {
          members.computeIfAbsent(signature(it, isPlain), key -> new TreeSet<>()).add(name);
        }
      }
    });
    members.forEach((key, names) -> System.out.println("\t" + key + " " + String.join(" ", names)));
  }

  private static boolean isFinal(Class<?> type) {
    return Modifier.isFinal(type.getModifiers()) || type.isEnum();
  }

  /** Whether nothing turns on its parameters: it has no generics, and no subclass adds overloads. */
  private static boolean isPlain(Class<?> type, Executable method) {
    boolean isClosed = isFinal(type) || isOutlined(type);
    return isClosed && !method.toGenericString().contains("<") && type.getTypeParameters().length == 0;
  }

  private static boolean isOutlined(Class<?> type) {
    long open = Stream.of(type.getMethods()).filter(it -> Modifier.isAbstract(it.getModifiers())).count();
    return List.of(OUTLINED.split(" ")).contains(type.getPackageName()) && open != 1;
  }

  private boolean isInherited(Class<?> type, Executable member) {
    if (!(member instanceof Method method) || Modifier.isStatic(method.getModifiers())) {
      return false;
    }
    Stream<Class<?>> parents = Stream.concat(Stream.of(type.getSuperclass()), Stream.of(type.getInterfaces()));
    return parents.filter(it -> it != null && has(it)).flatMap(it -> Stream.of(it.getMethods())).anyMatch(it ->
        it.getName().equals(method.getName()) && !it.isSynthetic()
            && it.getReturnType() == method.getReturnType()
            && it.isDefault() == method.isDefault()
            // What a class implements comes before the same method in a subclass's interfaces.
            && (type.isInterface() || isFinal(type) || !it.getDeclaringClass().isInterface())
            && Arrays.equals(it.getParameterTypes(), method.getParameterTypes()));
  }

  private List<Type> supertypes(Class<?> type) {
    List<Type> found = new ArrayList<>();
    for (Type it : Stream.concat(Stream.of(type.getGenericSuperclass()), Stream.of(type.getGenericInterfaces())).toList()) {
      Class<?> raw = (Class<?>) (it instanceof ParameterizedType applied ? applied.getRawType() : it);
      if (raw != null && raw != Object.class) {
        found.addAll(has(raw) ? List.of(it) : supertypes(raw));
      }
    }
    return found.stream().distinct().toList();
  }

  private String signature(Executable it, boolean anyParameters) {
    if (anyParameters) {
      return "(_[]...)" + result(it);
    }
    int modifiers = it.getModifiers();
    
    String mark = Modifier.isStatic(modifiers) ? "+" : Modifier.isAbstract(modifiers) ? "=" : "";
    String parameters = spell(Stream.of(it.getGenericParameterTypes()), ",") + (it.isVarArgs() ? "..." : "");
    return mark + variables(it.getTypeParameters()) + "(" + parameters + ")" + result(it);
  }

  private String result(Executable it) {
    return it instanceof Method method ? spell(method.getGenericReturnType()) : "void";
  }

  private String variables(TypeVariable<?>[] variables) {
    Stream<String> each = Stream.of(variables).map(it ->
        it.getName() + (it.getBounds()[0] == Object.class && it.getBounds().length == 1 ? "" : ":" + spell(it.getBounds()[it.getBounds().length - 1])));
    return variables.length == 0 ? "" : each.collect(Collectors.joining(",", "<", ">"));
  }

  private String spell(Stream<Type> types, String separator) {
    return types.map(this::spell).collect(Collectors.joining(separator));
  }

  private String spell(Type type) {
    return switch (type) {
      case Class<?> it when it.isArray() -> spell(it.getComponentType()) + "[]";
      case Class<?> it when has(it) && namesakes.get(shortName(it)) == 1 -> shortName(it);
      case Class<?> it -> it.getCanonicalName();
      case ParameterizedType it when it.getActualTypeArguments().length == 0 -> spell(it.getRawType());
      case ParameterizedType it -> spell(it.getRawType()) + "<" + spell(Stream.of(it.getActualTypeArguments()), ",") + ">";
      case GenericArrayType it -> spell(it.getGenericComponentType()) + "[]";
      case WildcardType it when it.getLowerBounds().length > 0 -> "-" + spell(it.getLowerBounds()[0]);
      case WildcardType it -> "?" + (it.getUpperBounds()[0] == Object.class ? "" : spell(it.getUpperBounds()[0]));
      default -> type.getTypeName();
    };
  }
}
