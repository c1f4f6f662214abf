package org.ndops.nd4j;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.nd4j.autodiff.samediff.SDVariable;
import org.nd4j.autodiff.samediff.SameDiff;
import org.nd4j.imports.converters.ImportClassMapping;
import org.nd4j.linalg.api.buffer.DataType;
import org.nd4j.linalg.api.ops.CustomOpDescriptor;
import org.nd4j.linalg.api.ops.DynamicCustomOp;

/**
 * A plugin's op as a node of a SameDiff graph, which can be trained, saved and loaded.
 *
 * <p>The outputs have the first input's dtype. The gradient is found as in the library's graphs.
 */
public final class PluginOp extends DynamicCustomOp {
  private static final String NAME_PROPERTY = "pluginOpName";

  private String name = "plugin_op";
  private int outputCount = 1;
  private List<DataType> outputTypes;

  /** For SameDiff, as it loads or copies a graph. */
  public PluginOp() {}

  /** Adds a node to the graph. Give it its arguments, and then ask for its output variables. */
  public PluginOp(SameDiff graph, String opName, SDVariable... inputs) {
    // The superclass's constructors would join the graph before this op knew its name.
    setName(opName);
    sameDiff = graph;
    setOwnName(null);
    setInstanceId();
    graph.addArgsFor(inputs, this);
  }

  /** Tells SameDiff that a saved node of this op is a PluginOp. */
  static void makeKnown(String opName) {
    PluginOp prototype = new PluginOp();
    prototype.setName(opName);
    ImportClassMapping.getOpNameMapping().putIfAbsent(opName, prototype);
  }

  /** A node with the same arguments as another, and outputs of the given dtypes. */
  static SDVariable[] callLike(
      DynamicCustomOp model, String opName, List<SDVariable> inputs, List<DataType> types) {
    PluginOp op = new PluginOp(model.getSameDiff(), opName, inputs.toArray(SDVariable[]::new));
    op.outputCount = types.size();
    op.outputTypes = types;
    op.addTArgument(model.tArgs());
    op.addIArgument(model.iArgs());
    op.addBArgument(model.bArgs());
    op.addDArgument(model.dArgs());
    return op.outputVariables();
  }

  private void setName(String opName) {
    CustomOpDescriptor descriptor = Registry.ops().get(opName);
    if (descriptor == null) {
      throw new IllegalArgumentException("there is no op '" + opName + "': is its plugin loaded?");
    }
    name = opName;
    outputCount = Math.max(1, descriptor.getNumOutputs());
  }

  @Override
  public String opName() {
    return name;
  }

  @Override
  public int getNumOutputs() {
    return outputCount;
  }

  @Override
  public List<DataType> calculateOutputDataTypes(List<DataType> inputTypes) {
    return outputTypes != null ? outputTypes : Collections.nCopies(outputCount, inputTypes.get(0));
  }

  @Override
  public List<SDVariable> doDiff(List<SDVariable> outputGradients) {
    return Gradients.of(this, outputGradients);
  }

  @Override
  public Map<String, Object> propertiesForFunction() {
    return Map.of(NAME_PROPERTY, name);
  }

  @Override
  public void setPropertiesForFunction(Map<String, Object> properties) {
    Object saved = properties.get(NAME_PROPERTY);
    if (saved instanceof String) {
      setName((String) saved);
    }
  }
}
