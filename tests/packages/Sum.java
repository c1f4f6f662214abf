import org.nd4j.linalg.factory.Nd4j;

/** Prints the backend's name, and a sum that it has computed. */
final class Sum {
  private Sum() {}

  public static void main(String[] arguments) {
    double sum = Nd4j.createFromArray(1f, 2, 3, 4, 5, 6).sumNumber().doubleValue();
    System.out.println(Nd4j.getBackend().getClass().getSimpleName() + " " + sum);
  }
}
