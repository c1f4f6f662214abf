package org.ndops.nd4j;

import java.io.File;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import org.bytedeco.javacpp.Pointer;
import org.nd4j.linalg.api.buffer.DataBuffer;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ndarray.INDArray;
import org.nd4j.linalg.cpu.nativecpu.buffer.Utf8Buffer;
import org.nd4j.linalg.factory.Nd4j;
import org.nd4j.nativeblas.Nd4jBlas;

/** The stock factory, with arrays, strings and npy of our own. It starts without OpenBLAS. */
public final class NdopsArrayFactory extends AdoptingFactory {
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

    /** That of the routines that do not reach the library. */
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
  public INDArray create(Collection<String> strings, long[] dims, char order) {
    return super.create(
        Strings.of(strings), dims, Nd4j.getStrides(dims, order), 0, order, DataType.UTF8);
  }

  @Override
  public INDArray create(DataBuffer data, long[] dims, long[] strides, long offset) {
    return Strings.isView(data, dims, strides, offset)
        ? copyStrings(data, dims, strides, offset)
        : super.create(data, dims, strides, offset);
  }

  @Override
  public INDArray create(DataBuffer data, long[] dims, long[] strides, long offset, char order) {
    return Strings.isView(data, dims, strides, offset)
        ? copyStrings(data, dims, strides, offset)
        : super.create(data, dims, strides, offset, order);
  }

  @Override
  public INDArray create(
      DataBuffer data, long[] dims, long[] strides, long offset, long ews, char order) {
    return Strings.isView(data, dims, strides, offset)
        ? copyStrings(data, dims, strides, offset)
        : super.create(data, dims, strides, offset, ews, order);
  }

  private INDArray copyStrings(DataBuffer data, long[] dims, long[] strides, long offset) {
    return create(Strings.pick((Utf8Buffer) data, dims, strides, offset), dims, 'c');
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
