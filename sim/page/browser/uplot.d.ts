// The build puts uPlot beside the page's own scripts, as uplot.js.
import uPlot from "uplot";
export default uPlot;
