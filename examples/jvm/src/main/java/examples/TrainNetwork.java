package examples;

import java.io.File;
import java.io.IOException;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.factory.Nd4j;

/** Trains a convolutional network. Given a folder, it saves the model there for LoadModel. */
public final class TrainNetwork {
  private TrainNetwork() {}

  public static void main(String[] arguments) throws IOException {
    MultiLayerNetwork network = Stripes.trained();
    Stripes.judge(network);

    if (arguments.length > 0) {
      network.save(new File(arguments[0], "model.zip"), true);
      Nd4j.saveBinary(network.output(LoadModel.probe()), new File(arguments[0], "answers.bin"));
    }
  }
}
