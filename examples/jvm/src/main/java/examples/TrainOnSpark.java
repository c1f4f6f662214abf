package examples;

import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.apache.spark.SparkConf;
import org.apache.spark.api.java.JavaRDD;
import org.apache.spark.api.java.JavaSparkContext;
import org.deeplearning4j.spark.api.RDDTrainingApproach;
import org.deeplearning4j.spark.impl.multilayer.SparkDl4jMultiLayer;
import org.deeplearning4j.spark.impl.paramavg.ParameterAveragingTrainingMaster;
import org.nd4j.linalg.dataset.DataSet;

/** Data-parallel training by parameter averaging, in two executor JVMs on this machine. */
public final class TrainOnSpark {
  private static final int EXECUTORS = 2;
  private static final int BATCH = 32;

  private TrainOnSpark() {}

  public static void main(String[] arguments) {
    SparkConf settings =
        new SparkConf()
            .setAppName("stripes")
            .setMaster("local-cluster[" + EXECUTORS + ",1,2048]")
            .set("spark.driver.host", "127.0.0.1")
            .set("spark.ui.enabled", "false")
            .set("spark.executorEnv.OMP_NUM_THREADS", "1")
            .set("spark.cores.max", String.valueOf(EXECUTORS))
            .set("spark.scheduler.minRegisteredResourcesRatio", "1");

    try (JavaSparkContext spark = new JavaSparkContext(settings)) {
      ParameterAveragingTrainingMaster averaging =
          new ParameterAveragingTrainingMaster.Builder(EXECUTORS, BATCH)
              .batchSizePerWorker(BATCH)
              .averagingFrequency(16)
              .rddTrainingApproach(RDDTrainingApproach.Direct)
              .build();
      SparkDl4jMultiLayer trainer = new SparkDl4jMultiLayer(spark, Stripes.classifier(), averaging);

      List<DataSet> batches = Stripes.images(1024, 1).batchBy(BATCH);
      JavaRDD<DataSet> data = spark.parallelize(batches, EXECUTORS);
      for (int epoch = 0; epoch < 4; epoch++) {
        trainer.fit(data);
      }

      Set<String> executors = new TreeSet<>(data.map(batch -> describeProcess()).collect());
      System.out.println("executors: " + executors);
      if (executors.size() != EXECUTORS) {
        throw new IllegalStateException("the work was not shared");
      }
      Stripes.judge(trainer.getNetwork());
    }
  }

  private static String describeProcess() {
    return Stripes.backend() + " in process " + ProcessHandle.current().pid();
  }
}
