package examples;

import java.util.Collection;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.deeplearning4j.models.word2vec.Word2Vec;
import org.deeplearning4j.text.sentenceiterator.CollectionSentenceIterator;
import org.deeplearning4j.text.tokenization.tokenizerfactory.DefaultTokenizerFactory;

/** Word2Vec learns which words belong together, from sentences that each keep to one topic. */
public final class LearnWords {
  private static final List<List<String>> TOPICS =
      List.of(
          List.of("cat", "dog", "horse", "sheep", "goat"),
          List.of("red", "green", "blue", "white", "black"),
          List.of("one", "two", "three", "four", "five"));

  private LearnWords() {}

  private static String sentence(List<String> topic, Random random) {
    return random.ints(8, 0, topic.size()).mapToObj(topic::get).collect(Collectors.joining(" "));
  }

  public static void main(String[] arguments) {
    Random random = new Random(1);
    List<String> text =
        IntStream.range(0, 3000)
            .mapToObj(k -> sentence(TOPICS.get(k % TOPICS.size()), random))
            .collect(Collectors.toList());

    Word2Vec model =
        new Word2Vec.Builder()
            .layerSize(32)
            .seed(1)
            .iterate(new CollectionSentenceIterator(text))
            .tokenizerFactory(new DefaultTokenizerFactory())
            .build();
    model.fit();

    for (List<String> topic : TOPICS) {
      Collection<String> nearest = model.wordsNearest(topic.get(0), 3);
      System.out.println(topic.get(0) + " is like " + nearest);
      if (nearest.size() != 3 || !topic.containsAll(nearest)) {
        throw new IllegalStateException("those words belong to other topics");
      }
    }
  }
}
