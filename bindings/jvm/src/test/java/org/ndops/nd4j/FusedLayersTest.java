package org.ndops.nd4j;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;

import java.lang.reflect.Field;
import java.lang.reflect.InvocationHandler;
import java.lang.reflect.Proxy;
import java.util.HashSet;
import java.util.Set;
import org.deeplearning4j.nn.conf.CNN2DFormat;
import org.deeplearning4j.nn.conf.ConvolutionMode;
import org.deeplearning4j.nn.conf.NeuralNetConfiguration;
import org.deeplearning4j.nn.conf.inputs.InputType;
import org.deeplearning4j.nn.conf.layers.BatchNormalization;
import org.deeplearning4j.nn.conf.layers.ConvolutionLayer;
import org.deeplearning4j.nn.conf.layers.LocalResponseNormalization;
import org.deeplearning4j.nn.conf.layers.OutputLayer;
import org.deeplearning4j.nn.conf.layers.PoolingType;
import org.deeplearning4j.nn.conf.layers.SubsamplingLayer;
import org.deeplearning4j.nn.multilayer.MultiLayerNetwork;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.nd4j.common.io.ReflectionUtils;
import org.nd4j.linalg.activations.Activation;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.api.ops.CustomOp;
import org.nd4j.linalg.api.ops.executioner.OpExecutioner;
import org.nd4j.linalg.dataset.DataSet;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.linalg.learning.config.Sgd;

/** A layer whose fused op fails falls back silently, so this looks at which ops ran. */
class FusedLayersTest {
  /** What two steps of training changed, and the declarable ops that they ran. */
  private static final class Training {
    final INDArray change;
    final Set<String> ops;

    Training(INDArray change, Set<String> ops) {
      this.change = change;
      this.ops = ops;
    }
  }

  /** ND4J has no setter for it. */
  private static void install(OpExecutioner executioner) {
    Field field = ReflectionUtils.findField(Nd4j.class, "OP_EXECUTIONER_INSTANCE");
    field.setAccessible(true);
    ReflectionUtils.setField(field, null, executioner);
  }

  private static OpExecutioner recording(OpExecutioner real, Set<String> ops) {
    InvocationHandler handler =
        (proxy, method, arguments) -> {
          if (method.getName().startsWith("exec") && arguments[0] instanceof CustomOp) {
            ops.add(((CustomOp) arguments[0]).opName());
          }
          return method.invoke(real, arguments);
        };
    Class<?>[] types = {OpExecutioner.class};
    return (OpExecutioner) Proxy.newProxyInstance(types[0].getClassLoader(), types, handler);
  }

  private static MultiLayerNetwork network(
      CNN2DFormat format, ConvolutionMode mode, PoolingType pool) {
    MultiLayerNetwork network =
        new MultiLayerNetwork(
            new NeuralNetConfiguration.Builder()
                .seed(1)
                .updater(new Sgd(0.1))
                .convolutionMode(mode)
                .list()
                .layer(
                    new ConvolutionLayer.Builder(3, 2).nOut(6).activation(Activation.TANH).build())
                .layer(new BatchNormalization.Builder().build())
                .layer(new LocalResponseNormalization.Builder().alpha(0.1).build())
                .layer(new SubsamplingLayer.Builder(pool).kernelSize(3, 3).stride(2, 2).build())
                .layer(new OutputLayer.Builder().nOut(4).activation(Activation.SOFTMAX).build())
                .setInputType(InputType.convolutional(9, 9, 3, format))
                .build());
    network.init();
    return network;
  }

  private static Training train(MultiLayerNetwork network, DataSet batch, boolean allowsFusing) {
    INDArray before = network.params().dup();
    Set<String> ops = new HashSet<>();
    OpExecutioner real = Nd4j.getExecutioner();
    install(recording(real, ops));
    Nd4j.getEnvironment().allowHelpers(allowsFusing);
    try {
      MultiLayerNetwork copy = network.clone();
      copy.fit(batch);
      copy.fit(batch);
      return new Training(copy.params().sub(before), ops);
    } finally {
      Nd4j.getEnvironment().allowHelpers(true);
      install(real);
    }
  }

  @ParameterizedTest
  @CsvSource({"NCHW,Truncate,MAX", "NCHW,Same,AVG", "NHWC,Same,MAX", "NHWC,Truncate,AVG"})
  void takeTheFusedOpsAndLearnTheSame(CNN2DFormat format, ConvolutionMode mode, PoolingType pool) {
    MultiLayerNetwork network = network(format, mode, pool);
    INDArray images =
        format == CNN2DFormat.NCHW
            ? Nd4j.randn(new long[] {4, 3, 9, 9})
            : Nd4j.randn(new long[] {4, 9, 9, 3});
    DataSet batch = new DataSet(images, Nd4j.eye(4).castTo(images.dataType()));

    Training fused = train(network, batch, true);
    Training plain = train(network, batch, false);
    Set<String> wanted = Set.of("conv2d", "conv2d_bp", "batchnorm", "batchnorm_bp");
    assertTrue(fused.ops.containsAll(wanted), fused.ops.toString());
    assertFalse(fused.ops.contains("im2col"));
    assertTrue(plain.ops.contains("im2col"), plain.ops.toString());
    assertEquals(0, fused.change.sub(plain.change).amaxNumber().doubleValue(), 1e-4);
  }
}
