#include <nanobind/stl/string.h>
#include <nanobind/stl/vector.h>

#include "bindings/python/native/arrays.h"
#include "bindings/python/native/graphs.h"
#include "bindings/python/native/parts.h"

namespace ndops::python {
namespace {

/// Every call goes through its graph, whose guard so keeps two threads out of one trainer too.
class Trainer {
 public:
  Trainer(SharedGraph& graph, const char* loss, const char* optimizer, const Names& weights)
      : graph_(graph),
        trainer_(make<Owner>(ndops_trainer_new, graph.toChange(), loss, optimizer,
                             pointersTo(weights).data(), weights.size())) {
    if (const auto seed = nextSeed()) check(ndops_trainer_seed(trainer_.get(), *seed));
  }

  nb::tuple weights() const { return tupleOf(ndops_trainer_weights(trainer_.get())); }

  double get(const char* setting) const {
    graph_.toRead();
    double value = 0;
    check(ndops_trainer_get(trainer_.get(), setting, &value));
    return value;
  }

  void set(const char* setting, double value) {
    graph_.toChange();
    check(ndops_trainer_set(trainer_.get(), setting, value));
  }

  /// The loss, and a list of the outputs.
  nb::tuple step(Workspace& workspace, const nb::dict& inputs, const Names& outputs) {
    graph_.toChange();
    ndops_variables* variables = workspace.feed(inputs);
    double loss = 0;
    graph_.change([&](ndops_graph*) {
      check(ndops_trainer_step(trainer_.get(), variables, pointersTo(outputs).data(),
                               outputs.size(), &loss));
    });
    return nb::make_tuple(loss, workspace.takeResults(outputs));
  }

  void save(const nb::bytes& path) const {
    const char* text = path.c_str();
    graph_.read([&](const ndops_graph*) { check(ndops_trainer_save(trainer_.get(), text)); });
  }

  void load(const nb::bytes& path) {
    const char* text = path.c_str();
    graph_.change([&](ndops_graph*) { check(ndops_trainer_load(trainer_.get(), text)); });
  }

 private:
  using Owner = Handle<ndops_trainer, ndops_trainer_free>;

  SharedGraph& graph_;
  Owner trainer_;
};

}  // namespace

void defineTrainers(nb::module_& module) {
  nb::class_<Trainer>(module, "Trainer")
      .def(nb::init<SharedGraph&, const char*, const char*, const Names&>(), nb::keep_alive<1, 2>())
      .def("weights", &Trainer::weights)
      .def("get", &Trainer::get)
      .def("set", &Trainer::set)
      .def("step", &Trainer::step)
      .def("save", &Trainer::save)
      .def("load", &Trainer::load);
}

}  // namespace ndops::python
