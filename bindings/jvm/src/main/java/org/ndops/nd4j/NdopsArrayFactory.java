package org.ndops.nd4j;

import java.io.File;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.CpuNDArrayFactory;
import org.nd4j.nativeblas.Nd4jBlas;

/** The stock factory, but reading npy with checks, and starting without JavaCPP's OpenBLAS. */
public final class NdopsArrayFactory extends CpuNDArrayFactory {
  /** For ND4J, which finds this class in backend.properties. */
  public NdopsArrayFactory(DataType type, char order) {
    super(type, order);
  }

  /** Products run in the library, on its threads. */
  private static final class LibraryBlas extends Nd4jBlas {
    @Override
    public void setMaxThreads(int count) {
      // ND4J calls this as it starts, with a guess. Nd4j.getEnvironment() sets the library's count.
    }

    @Override
    public int getMaxThreads() {
      return Abi.ompGetMaxThreads();
    }

    @Override
    public int getBlasVendorId() {
      return Vendor.OPENBLAS.ordinal();
    }
  }

  @Override
  public void createBlas() {
    blas = new LibraryBlas();
  }

  @Override
  public INDArray createFromNpyFile(File file) {
    try (Pointer image = Npy.imageOf(file.toPath())) {
      return Npy.read(image);
    }
  }

  @Override
  public INDArray createFromNpyPointer(Pointer image) {
    return Npy.read(image);
  }

  @Override
  public INDArray createFromNpyHeaderPointer(Pointer image) {
    return Npy.read(image);
  }

  @Override
  public Pointer convertToNumpy(INDArray array) {
    return Npy.imageOf(array);
  }

  @Override
  public Map<String, INDArray> createFromNpzFile(File file) {
    Map<String, INDArray> arrays = new LinkedHashMap<>();
    try (Npz archive = new Npz(file.toPath())) {
      for (int k = 0; k < archive.size(); k++) {
        arrays.put(archive.name(k), Npy.read(archive.image(k)));
      }
    }
    return arrays;
  }

  @Override
  public void shuffle(List<INDArray> arrays, Random random, List<int[]> axes) {
    Tads.keepAllDuring(() -> super.shuffle(arrays, random, axes));
  }
}
