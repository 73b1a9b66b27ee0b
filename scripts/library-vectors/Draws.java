import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.stream.*;

/** Runs one of make.js's scripts on Java's own generator. */
class Draws {
  public static void main(String[] unused) {
    var lines = new Scanner(System.in);
    var start = lines.nextLine().split(" ", -1);
    var rng = new Random(start[0].equals("integer")
        ? new BigInteger(start[1]).longValue()
        : new String(HexFormat.of().parseHex(start[1]), StandardCharsets.UTF_8).hashCode());
    while (lines.hasNextLine()) {
      var step = lines.nextLine().split(" ");
      var numbers = Arrays.stream(step).skip(1).mapToInt(Integer::parseInt).toArray();
      System.out.println(draw(rng, step[0], numbers));
    }
  }

  static Object draw(Random rng, String name, int[] numbers) {
    return switch (name) {
      case "next" -> rng.nextDouble();
      case "word" -> Integer.toUnsignedLong(rng.nextInt());
      case "int" -> numbers[0] + rng.nextInt(numbers[1] - numbers[0] + 1);
      case "pick" -> rng.nextInt(numbers[0]);
      case "nextInt" -> rng.nextInt();
      case "nextLong" -> "\"" + rng.nextLong() + "\"";
      case "nextBoolean" -> rng.nextBoolean();
      case "resume" -> "null";
      case "skip" -> {
        for (int i = 1; i < numbers[0]; i++) rng.nextDouble();
        yield rng.nextDouble();
      }
      case "shuffle" -> {
        var items = IntStream.range(0, numbers[0]).boxed().collect(Collectors.toList());
        Collections.shuffle(items, rng);
        yield items;
      }
      default -> throw new IllegalArgumentException("no draw " + name);
    };
  }
}
