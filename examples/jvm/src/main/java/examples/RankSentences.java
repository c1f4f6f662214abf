package examples;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.deeplearning4j.text.tokenization.tokenizerfactory.BertWordPieceTokenizerFactory;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.ops.transforms.Transforms;
import org.ndops.nd4j.Model;

/**
 * Ranks sentences by how well they answer a question, with all-MiniLM-L6-v2. The first run fetches
 * 90 MB into ~/.cache/ndops-examples.
 */
public final class RankSentences {
  private static final String REPOSITORY = "Xenova/all-MiniLM-L6-v2";
  private static final String QUESTION = "How do I bake bread?";
  private static final List<String> SENTENCES =
      List.of(
          "The train to Lyon leaves at noon.",
          "Knead the dough, let it rise, and put it in a hot oven.",
          "Butter keeps for weeks in the fridge.");

  private RankSentences() {}

  private static Path fetch(String name) throws IOException {
    Path file = Path.of(System.getProperty("user.home"), ".cache/ndops-examples", REPOSITORY, name);
    if (Files.notExists(file)) {
      URI source = URI.create("https://huggingface.co/" + REPOSITORY + "/resolve/main/" + name);
      Path partial = Files.createDirectories(file.getParent()).resolve("partial");
      try (InputStream input = source.toURL().openStream()) {
        Files.copy(input, partial, StandardCopyOption.REPLACE_EXISTING);
      }
      Files.move(partial, file);
    }
    return file;
  }

  /** The mean of the vectors of the text's tokens. */
  private static INDArray embed(Model model, BertWordPieceTokenizerFactory words, String text) {
    List<String> tokens = new ArrayList<>(words.create(text).getTokens());
    tokens.add(0, "[CLS]");
    tokens.add("[SEP]");
    long[] row = tokens.stream().mapToLong(words.getVocab()::get).toArray();
    INDArray ids = Nd4j.createFromArray(new long[][] {row});

    Map<String, INDArray> inputs =
        Map.of(
            "input_ids", ids,
            "attention_mask", Nd4j.onesLike(ids),
            "token_type_ids", Nd4j.zerosLike(ids));
    return model.run(inputs).get("last_hidden_state").mean(1);
  }

  public static void main(String[] arguments) throws IOException {
    BertWordPieceTokenizerFactory words =
        new BertWordPieceTokenizerFactory(fetch("vocab.txt").toFile(), true, true, UTF_8);

    try (Model model = new Model(fetch("onnx/model.onnx"))) {
      INDArray question = embed(model, words, QUESTION);
      Map<String, Double> scores =
          SENTENCES.stream()
              .collect(
                  Collectors.toMap(
                      text -> text,
                      text -> Transforms.cosineSim(question, embed(model, words, text))));

      SENTENCES.stream()
          .sorted(Comparator.comparing(scores::get, Comparator.reverseOrder()))
          .forEach(text -> System.out.printf(Locale.ROOT, "%5.2f  %s%n", scores.get(text), text));
    }
  }
}
