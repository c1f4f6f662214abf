package examples;

import java.io.File;
import java.io.IOException;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.factory.Nd4j;

/** Loads what TrainNetwork saved in a folder, on whichever backend, and goes on training it. */
public final class LoadModel {
  private LoadModel() {}

  static INDArray probe() {
    return Stripes.images(16, 3).getFeatures();
  }

  public static void main(String[] arguments) throws IOException {
    MultiLayerNetwork network = MultiLayerNetwork.load(new File(arguments[0], "model.zip"), true);
    INDArray answers = Nd4j.readBinary(new File(arguments[0], "answers.bin"));
    if (!network.output(probe()).equalsWithEps(answers, 1e-4)) {
      throw new IllegalStateException("the model answers differently than when it was saved");
    }

    network.fit(Stripes.images(32, 4));
    Stripes.judge(network);
  }
}
