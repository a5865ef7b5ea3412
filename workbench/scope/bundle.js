// Made by tools/bundle_scope.py from sources with the digest db67e338b04994e4.
var Vt="http://www.w3.org/2000/svg",Gt={back:"M10.5 3 5 8l5.5 5",on:"M5.5 3 11 8l-5.5 5",play:"M5 3v\
10l8-5z",pause:"M5.5 3v10M10.5 3v10",less:"M3.5 8h9",more:"M3.5 8h9M8 3.5v9",full:"M2.5 6V2.5H6M10 2\
.5h3.5V6M13.5 10v3.5H10M6 13.5H2.5V10",close:"M4.5 4.5l7 7M11.5 4.5l-7 7"},nt=6.4,qt=.68,kt=document.
createElement("canvas").getContext("2d");kt.font="11px system-ui, sans-serif";function it(e,t,s){for(let[
n,r]of Object.entries(t))n.startsWith("on")?e.addEventListener(n.slice(2),r):r!=null&&r!==!1&&e.setAttribute(
n,r);return e.append(...s.flat(1/0).filter(n=>n||n===0)),e}function l(e,t={},...s){return it(document.
createElement(e),t,s)}function p(e,t={},...s){return it(document.createElementNS(Vt,e),t,s)}function q(e,...t){
return e.replaceChildren(),it(e,{},t)}function J(e,t,s,...n){return it(q(e),{width:t,height:s},n)}function W(e,t){
e.textContent!==t&&(e.textContent=t)}function X(...e){return e.filter(Boolean).join(" ")}function Z(e){
return p("svg",{class:`cs-icon cs-${e}`,viewBox:"0 0 16 16"},p("path",{d:Gt[e]}))}function D(e,t,s){
return l("button",{type:"button",title:t,"aria-label":t,onclick:s},e)}function lt(e,t){let s=l("data\
list",{id:`cs-${Math.random().toString(36).slice(2)}`}),n=l("input",{type:"text",spellcheck:"false",
list:s.id,...e}),r=()=>{n.value.trim()&&t(n.value.trim()),n.value=""};return n.addEventListener("key\
down",i=>i.key==="Enter"&&r()),n.addEventListener("input",i=>i.inputType==="insertReplacementText"&&
r()),{element:l("span",{},n,s),offer:i=>q(s,i.map(v=>l("option",{value:v})))}}function et(e,t,...s){
let n=l("div",{class:"cs-content"}),r=l("header",{},l("b",{},t),s);return{body:n,element:l("section",
{class:`cs-pane cs-${e}`},r,n)}}function ct(e,t,s=t){if(!t)return;let n=s.offsetTop+s.offsetHeight-e.
clientHeight,r=Math.min(t.offsetHeight,Math.max(0,(t.offsetTop-n)/2));e.scrollTop=Math.min(Math.max(
e.scrollTop,n+r),t.offsetTop-r)}function U(e){return e.toLocaleString("en-US")}function G(e){return kt.
measureText(e).width}function ot(e,t){if(t<5)return"";if(G(e)<=t)return e;for(let s=Math.min(e.length-
1,Math.floor(t/4));s>=5;s--)if(G(`\u2026${e.slice(-s)}`)<=t)return`\u2026${e.slice(-s)}`;return""}function rt(e,t){
let s=t/G(e);return s>=1?[e,null]:s<qt?[ot(e,t),null]:[e,`font-size:${Math.floor(110*s)/10}px`]}function Q(e,t,s){
let[n,r]=rt(t,s);return p("text",{...e,style:r},n)}function yt(e,t){let s=Math.min(Math.floor(t/nt),
e.includes("\u2026")?33:1/0);return e.length<=s?e:s>=3&&e.startsWith("0x")?`\u2026${e.slice(2).slice(
1-s)}`:""}async function dt(e,t){if(navigator.clipboard)await navigator.clipboard.writeText(e);else{
let s=l("textarea",{},e);t.after(s),s.select(),document.execCommand("copy"),s.remove()}t.classList.add(
"cs-copied"),setTimeout(()=>t.classList.remove("cs-copied"),900)}var Ft=26,xt=17,bt=1.22,St=5;function vt(e,t,s){return typeof e=="number"?e+(t-e)*s:typeof e!="objec\
t"?e:Array.isArray(e)?e.map((n,r)=>vt(n,t[r],s)):Object.fromEntries(Object.keys(e).map(n=>[n,vt(e[n],
t[n],s)]))}function Kt(e){let[[t,s],[n,r]]=e.slice(-2),[i,v]=[St*Math.sign(n-t),St*Math.sign(r-s)],f=`\
M${n-i-.6*v} ${r-v+.6*i}L${n} ${r}L${n-i+.6*v} ${r-v-.6*i}`;return`M${e.join("L")}${f}`}function Xt({
key:e,name:t,bits:s,control:n,routes:r,x:i,y:v,room:f,beside:E},d){let y=($,L)=>p("path",{class:X("c\
s-wire",n&&"cs-control",$),d:L.map(Kt).join("")}),g=[t,s].filter(Boolean).join(", "),T=d?.label||(G(
g)<=f-4?g:t),O=E?{x:i,y:v}:{x:i,y:v-7,"text-anchor":"middle"},C=d?.routes.map($=>r[$]);return p("g",
{class:X("cs-bus",d&&"cs-lit"),"data-name":e},p("title",{},d?.label?`${g}: ${d.label}`:g),y(null,r),
d&&y("cs-live",C),Q({class:d?"cs-cargo":"cs-dim",...O},T,f-2))}function Zt({key:e,name:t,details:s,role:n,
x:r,y:i,width:v,height:f},E){let d=E||s.join(" "),y=n==="store"||f<30,g=i+(n==="store"?xt/2+.5:f/2),
[T,O]=[r+14+bt*G(t),r+v/2],C={x:O,"text-anchor":"middle"},$=E?"cs-cargo":"cs-dim";return p("g",{class:X(
"cs-part",E!==void 0&&"cs-lit"),"data-name":e},p("title",{},`${t}: ${s.join(" ")}`),p("rect",{class:"\
cs-block",x:r,y:i,width:v,height:f,rx:4}),p("text",{class:"cs-unit-name",...y?{x:r+6,y:g}:{...C,y:g-
7}},t),y?Q({class:$,x:T,y:g},d,r+v-T-3):Q({class:$,...C,y:g+7},d,v-6))}function Tt(e){let[t,s]=[[],null],
n=l("input",{type:"checkbox",onchange:()=>e.send("registers",{everything:n.checked})}),r=l("label",{
class:"cs-dim"},n,"all registers"),i=l("span",{class:"cs-facts"},"What works in this cycle is lit."),
{element:v,body:f}=et("datapath","Datapath",r,i),E=l("div",{class:"cs-registers"}),d=p("svg",{role:"\
img","aria-label":"Block diagram of the datapath"});f.append(l("div",{class:"cs-diagram"},d,E));function y(){
let[$,L]=[l("span"),l("span",{class:"cs-value"})],u=l("div",{onclick:()=>e.send("pick",{kind:"regist\
er",name:Number(u.dataset.index)})},$,L);return{cell:u,name:$,value:L}}function g($,L,u){t.length!==
$.length&&(t=$.map(y),q(E,t.map(({cell:c})=>c))),$.forEach((c,m)=>{let{cell:b,name:h,value:w}=t[m];b.
className=X("cs-register",c.last&&"cs-last",c.unused&&"cs-idle",c.index===L.register&&"cs-selected"),
Object.assign(b.dataset,{index:c.index,name:c.name}),b.title=`register ${c.index}: ${c.name} = ${c.whole}${c.
last?`
the last write`:""}`,W(h,c.name),W(w,c.text)}),u&&ct(E,E.querySelector(".cs-last"))}function T({name:$,
details:L,x:u,y:c,width:m,height:b},h,w){let[a,A]=[b>=30,L.join(" ")],o=a?5:Math.max(88,12+bt*G($)),
x=!a&&m-o>170+G(A)?140:0,k={x:u+o,y:c+(a?16:2)},[N,I]=[m-o-x-5,Math.min(22,c+b-k.y-2)],R=Math.min(110,
N/Math.max(3,h.length)),F=0,tt=h.map(({key:S,kind:P,name:j,label:H,meaning:_,progress:z},Y)=>{let B=Math.
max(z*(N-R),F),K=k.x+Math.min(B,N-(h.length-Y)*R);return F=K-k.x+R,p("g",{class:X("cs-bar cs-flying",
w.has(S)&&"cs-selected"),"data-name":j,onclick:()=>e.send("pick",{kind:P,name:j})},p("title",{},`${j}\
 = ${_}`),p("rect",{x:K,y:k.y,width:R-2,height:I,rx:2.5}),Q({x:K+R/2-1,y:k.y+I/2},H,R-5))}),M=c+(a?8.5:
b/2);return p("g",{class:X("cs-unit",h.length&&"cs-lit"),"data-name":$},p("title",{},`${$}: ${A}`),p(
"rect",{class:"cs-block",x:u,y:c,width:m,height:b,rx:4}),p("text",{class:"cs-unit-name",x:u+6,y:M},$),
(a||x>0)&&Q({class:"cs-dim",x:u+m-6,y:M,"text-anchor":"end"},A,x?x-6:m-24-bt*G($)),p("rect",{class:"\
cs-idle-strip",...k,width:N,height:I,rx:2.5}),tt)}function O([$,L]){let u=(v.clientWidth-24-$.width)/
(L.width-$.width);s=vt($,L,u);let c=s.blocks.find(({role:A})=>A==="store");if(!c)return;let m=[c.x+1,
c.y+xt,c.width-2,c.height-xt-2],[b,h,w,a]=m.map(A=>`${A}px`);Object.assign(E.style,{left:b,top:h,width:w,
height:a})}function C({run:$,moment:{datapath:L,selected:u}},c){c.run&&O($.diagrams),r.hidden=E.hidden=
!$.microcoded,n.checked=L.everything;let m=new Set([...u.bars??[],u.signal]),b=({role:h})=>h==="unit";
J(d,s.width,s.height,s.buses.map(h=>Xt(h,L.buses[h.key])),s.blocks.filter(h=>!b(h)).map(h=>Zt(h,L.blocks[h.
key])),s.blocks.filter(b).map((h,w)=>T(h,L.units[w],m))),g(L.registers,u,c.cycle)}return{element:v,update:C,
wanted:({run:$})=>Ft+$.diagrams[0].height}}var Yt={agrees:"\u2713",differs:"\u2717",error:"\u26A0",warning:"\u26A0",stop:"\u25A0",working:"\u2026"},
Jt=400,Qt="Click a formula, a bar, a wave or a register to read its value in full. \u2190 and \u2192 step.";
function At(e){let[t,s]=[{},{}],n=l("b"),r=l("span",{class:"cs-dim"}),i=l("input",{type:"text",class:"\
cs-whole",readonly:!0,placeholder:"not computed yet","aria-label":"Value",onfocus:()=>i.select()}),v=l(
"select",{"aria-label":"Form",onchange:()=>i.value=t[v.value]}),f=D("Copy","Copy the value, to paste\
 into a cell",()=>dt(s[v.value],f)),E=l("input",{type:"text",class:"cs-bit",value:"0","aria-label":"\
Bit"}),d=D("Flip bit","Flip this bit in this cycle",()=>e.send("flip",{bit:E.value})),y=[i,l("span",
{class:"cs-group"},v,f),l("span",{class:"cs-group"},d,E)],g=l("div",{class:"cs-inspector"},n,r,y),T=null;
v.addEventListener("change",()=>T=v.value);function O({moment:{selected:C}},$){if(!$.selected)return;
W(n,C.title??""),W(r,C.detail??Qt);for(let c of y)c.hidden=!C.title;[t,s]=[C.forms??{},C.copies];let L=t.
decimal?.length<=7&&!t.polynomial?"decimal":"hex",u=T in t?T:L;q(v,Object.keys({hex:"",...t}).map(c=>l(
"option",{selected:c===u},c))),i.value=t[u]??"",f.disabled=v.disabled=!i.value}return{element:g,update:O}}
function Lt(e,t){let s=l("div",{role:"status"}),[n,r]=[!1,null];function i(d,...y){s.hidden=!d,s.className=
`cs-notice cs-${d}`,q(s,l("b",{},Yt[d]),y),d&&t.matches(":focus-within, :hover")&&s.scrollIntoView({
block:"nearest"})}function v(d){n=!0;let y=l("button",{type:"button",class:"curvescope-stop"},"Stop");
i("working",l("div",{},d),y)}function f(d){clearTimeout(r),r=setTimeout(()=>v(d),Jt)}function E({moment:{
notice:d}},y){if(clearTimeout(r),!y.notice&&!n)return;n=!1;let g=T=>d[T]&&l("span",{class:"cs-compar\
ed"},`${T} `,l("code",{},d[T]));i(d.kind,l("div",{},l("div",{},d.text),g("expected"),g("actual")),D(
Z("close"),"Dismiss",()=>e.send("dismiss")))}return{element:s,update:E,expect:f,working:v}}var te=new Set(["goto","pan"]);function Ot(e,t){let s=Math.random().toString(36).slice(2),n=[],r=0,i=null;
function v(){let f=n.shift();i=f?`${s}-${++r}`:null,t.setAttribute("aria-busy",!!f),f&&e.send({...f,
id:i})}return{send(f,E={}){te.has(f)&&n.at(-1)?.do===f&&n.pop(),n.length<8&&n.push({do:f,...E}),i||v()},
answered(f){f===i&&v()},get idle(){return!i}}}var ee={var:"i",name:"span",sub:"sub",sup:"sup",bar:"span"},se=19,ne=42;function wt(e){return e.map(
t=>typeof t=="string"?t:l(ee[t[0]],{class:`cs-${t[0]}`},wt(t.slice(1))))}function Ct(e){let t=l("spa\
n",{class:"cs-dim"}),{element:s,body:n}=et("math","Math",t),r=[];function i(y,g,T,...O){let C=l("spa\
n",{class:"cs-note"}),$=l("span",{class:"cs-value"});return{kind:y,name:g,note:C,value:$,row:l("div",
{"data-name":g,title:T,onclick:()=>y!=="none"&&e.send("pick",{kind:y,name:g})},O,C,$)}}function v(y,g,T){
let O=l("span",{class:"cs-indent",style:`--depth:${g}`});if(T===void 0)return O;let C=D(Z("on"),`${T?
"Fold":"Unfold"} ${y}`,$=>{$.stopPropagation(),e.send(T?"remove":"add",{setting:"unfolded",value:y})});
return C.className="cs-fold",C.setAttribute("aria-expanded",T),q(O,C)}function f({name:y,left:g,right:T,
source:O,bound:C,kind:$="term",caption:L,depth:u,unfolded:c}){let m=[l("span",{class:"cs-left"},wt(g)),
T&&[" = ",wt(T)]],b=L&&l("h6",{},L),h=l("span",{class:"cs-formula"},m),w=C&&l("span",{class:"cs-boun\
d"},C),a=u!==void 0&&v(y,u,c);return{...i($,y,O,a,h,w),heading:b}}function E({run:y,routine:g,moment:T}){
let O=(g.rows??[]).map(f),C=T.labelled.map(({name:u})=>i("signal",u,null,l("span",{},u)));r=[...O,...C],
W(s.querySelector("b"),y.microcoded||O.length?"Math":"Values"),W(t,g.name??"");let $=O.length>0&&C.length>
0&&l("h6",{},"Labelled registers");if(q(n,O.map(({heading:u,row:c})=>[u,c]),$,C.map(({row:u})=>u)),n.
style.setProperty("--left",0),n.querySelector(".cs-indent"))return;let L=[...n.querySelectorAll(".cs\
-left")].map(u=>u.offsetWidth+1);n.style.setProperty("--left",`${Math.max(0,...L.filter(u=>u<=ne))}p\
x`)}function d(y,g){let T=t.textContent===y.routine.name?n.scrollTop:0;(g.routine||g.run)&&E(y);let{
rows:O,labelled:C,selected:$}=y.moment,L=$.path?.findLast(c=>r.some(({name:m})=>m===c));[...O,...C].
forEach((c,m)=>{let{kind:b,name:h,row:w,note:a,value:A}=r[m],o=h==={term:L??$.line,signal:$.signal}[b];
w.className=X("cs-line",`cs-${c.state}`,o&&"cs-selected"),W(a,c.note??""),W(A,c.text),A.title=c.whole}),
g.routine&&(n.scrollTop=T);let u=r.filter((c,m)=>O[m]?.state==="flying");g.cycle&&ct(n,u[0]?.row,u.at(
-1)?.row),g.selected&&ct(n,n.querySelector(".cs-selected"))}return{element:s,update:d,wanted:({run:y})=>32+
y.lines*se}}var V=140,ce=16,oe=4;function ut({start:e,stop:t},s){let n=s-ce,r=(n-V)/(t-e),i=(20+7*U(t).length)/r,
v=10**Math.floor(Math.log10(Math.max(1,i))),f=[1,2,5,10].map(g=>g*v).find(g=>g>=i),E=[];for(let g=Math.
ceil(e/f)*f;g<t;g+=f)E.push(g);let d=g=>V+(g-e)*r;return{start:e,stop:t,width:n,step:r,ticks:E,at:d,
within:g=>d(Math.min(Math.max(g,e),t))}}function pt(e,t,s=[]){let n=s.filter(({start:f})=>f>=t.start).
map(({name:f,start:E,stop:d})=>({x:t.at(E),text:ot(f,t.within(d)-t.at(E)-6)})).filter(({text:f})=>f),
r=f=>{let[E,d]=[t.at(f),t.at(f)+7*U(f).length];return d<t.width&&n.every(({x:y,text:g})=>d<y||E>y+G(
g)+4)},i=t.ticks.filter(r).map(f=>p("text",{x:t.at(f)+3,y:7},U(f))),v=n.map(({x:f,text:E})=>[p("path",
{class:"cs-start",d:`M${f} 0v14`}),p("text",{class:"cs-call",x:f+4,y:7},E)]);J(e,t.width,14,Pt(t,14),
i,v)}function Pt(e,t){return p("path",{class:"cs-grid",d:e.ticks.map(s=>`M${e.at(s)} 0v${t}`).join("")})}
function ht(e,t,...s){let n=e.width-V;return p("svg",{x:V,width:n,height:t,viewBox:`${V} 0 ${n} ${t}`},
Pt(e,t),s)}function ft(e,t){let s=p("rect",{class:"cs-cursor",y:-1,height:t+2,width:Math.max(e.step,
1.5)});return{element:s,move:n=>s.setAttribute("x",e.at(n))}}function mt(e,t,s,{selector:n,kind:r}){
let i=null;function v(d,y){let g=y.closest(n)?.dataset.name;g?t.send("pick",{kind:r,name:g,cycle:d}):
t.send("goto",{cycle:d})}function f(d,y=s()){let g=e.getBoundingClientRect();return y.start+((d.clientX-
g.left)/g.width*y.width-V)/y.step}e.addEventListener("pointerdown",d=>{let[y,g]=[s(),f(d)];d.button!==
0||g<y.start||(i={x:d.clientX,target:d.target,scale:y,cycle:g,dragged:!1},e.setPointerCapture(d.pointerId))}),
e.addEventListener("pointermove",d=>{!i||!(i.dragged||=Math.abs(d.clientX-i.x)>oe)||t.send("pan",{start:Math.
round(i.scale.start+i.cycle-f(d,i.scale))})}),e.addEventListener("pointerup",()=>{i&&!i.dragged&&v(Math.
floor(i.cycle),i.target),i=null}),e.addEventListener("pointercancel",()=>i=null);function E(d){let y=d.
shiftKey?d.deltaX||d.deltaY:Math.abs(d.deltaX)>Math.abs(d.deltaY)&&d.deltaX;if(!d.ctrlKey&&!y||(d.preventDefault(),
!t.idle))return;let{start:g,step:T}=s();d.ctrlKey?t.send("zoom",{factor:d.deltaY>0?1.3:1/1.3,around:f(
d)}):t.send("pan",{start:g+Math.sign(y)*Math.ceil(Math.abs(y)/T)})}e.addEventListener("wheel",E,{passive:!1})}var jt=10,ae=14,ie=24,st=4,gt=4,le=50;function Nt(e){let t,s,n,r,i,v,f,E,d,y,g=(M,S)=>l("span",{class:`\
cs-key cs-key-${M}`},S),T=[l("span"),g("bound"),g("critical")],O=l("span",{class:"cs-facts"},T),C=l(
"span",{class:"cs-legend"},g("blocked","blocked"),g("idle","idle")),{element:$,body:L}=et("schedule",
"Schedule",O,C),u=p("svg",{class:"cs-overview"}),c=p("svg",{class:"cs-ruler"}),m=p("svg",{class:"cs-\
chart"});L.before(u,c),L.append(m),mt(m,e,()=>s,{selector:".cs-bar",kind:"term"}),u.addEventListener(
"click",M=>{let S=u.getBoundingClientRect(),P=((M.clientX-S.left)/S.width*s.width-V)/(s.width-V);P>=
0&&e.send("goto",{cycle:t.moment.began+Math.floor(P*t.routine.length)})});let b=M=>r[M.unit]+(M.lane+
.5)*i,h=(M,S,P,j)=>M.map(([H,_])=>`M${S(H)} ${P}h${Math.max(.6,S(_)-S(H)-(S(1)-S(0)>6))}v${j}H${S(H)}\
z`).join("");function w({length:M,bound:S,blocked:P}){y=H=>V+H/M*(s.width-V);let j=10/P.length;d=p("\
rect",{class:"cs-visible",y:.5,height:13}),E=p("path",{class:"cs-needle",d:"M0 0v14"}),J(u,s.width,14,
p("text",{class:"cs-dim",x:8,y:7},"whole routine"),p("rect",{class:"cs-idle-strip",x:V,y:2,width:s.width-
V,height:10}),P.map((H,_)=>p("path",{class:"cs-blocked",d:h(H,y,2+_*j,j*.8)})),p("path",{class:"cs-b\
ound-mark",d:`M${y(S)} 0v14`},p("title",{},`lower bound: ${S} cycles`)),d,E)}function a(M){let[S,P]=[
s.within(M.start),s.within(M.stop)],j=Math.max(1,(M.stop-M.start)*s.step-1);return p("g",{"data-name":M.
name},p("title",{},`${M.name} = ${M.meaning}
cycles ${U(M.start)} to ${U(M.stop-1)}`),p("rect",{x:s.at(M.start),y:b(M)-i/2+.5,width:j,height:i-1.5,
rx:2.5}),Q({x:(S+P)/2,y:b(M)},M.label,P-S-3))}function A(M,S,P){let j=r[S]+M.lanes*i,H=P.filter(_=>_.
unit===S).flatMap(_=>_.blocked);return[p("rect",{class:"cs-idle-strip",x:V,y:j,width:s.width-V,height:st}),
p("path",{class:"cs-blocked",d:h(H,s.at,j,st)})]}function o(M,S){let P=r[S]+(M.lanes*i+st)/2,j=t.routine.
busy?`${t.routine.busy[S]}% busy`:"",H=p("title",{},`latency ${M.latency}, interval ${M.interval}; ${j}`);
return M.lanes*i<24?p("text",{class:"cs-unit-name",x:8,y:P},H,M.name):[p("text",{class:"cs-unit-name",
x:8,y:P-7},H,M.name),p("text",{class:"cs-dim",x:8,y:P+7},j)]}function x({name:M,start:S,stop:P,bound:j},H,_){
let[z,Y]=[s.within(S),s.within(P)],B=(K,at)=>p("path",{class:at,d:`M${s.at(K)} 0v${H}`});return _?p(
"g",{class:"cs-span"},p("title",{},M),p("rect",{x:z,y:2,width:Math.max(.5,Y-z-1),height:H-4}),p("tex\
t",{x:(z+Y)/2,y:H/2},ot(M,Y-z-4))):[B(S,"cs-start"),B(j,"cs-bound-mark")]}function k({run:M,window:S,
routine:P}){let j=M.units.map((B,K)=>({...B,lanes:S.lanes[K]}));s=ut(S,$.clientWidth),pt(c,s,S.bars?
S.calls:[]),P.name&&w(P);let H=j.reduce((B,K)=>B+K.lanes,0),_=L.clientHeight-j.length*(st+gt);i=Math.
min(ie,Math.max(jt,_/H));let z=0;r=j.map(B=>(z+=B.lanes*i+st+gt)-B.lanes*i-st-gt+1),z=Math.floor(z),
v=(S.bars??[]).map(B=>[B,a(B)]),m.classList.toggle("cs-tight",i<12.5),f=p("g"),n=ft(s,z);let Y=!S.bars&&
!S.calls.length&&p("text",{class:"cs-dim",x:V+12,y:z/2},"Zoom in to see routines and operations.");J(
m,s.width,z,j.map(o),ht(s,z,S.bars&&j.map((B,K)=>A(B,K,S.bars)),S.calls.map(B=>x(B,z,!S.bars)),v.map(
([,B])=>B),f,Y,n.element))}function N(M,S,P){let[j,H,_,z]=[s.at(M.stop)-2,b(M),s.at(S.start)+1,b(S)],
Y=Math.max(10,Math.min(40,(_-j)/2)),B=`M${j} ${H}C${j+Y} ${H} ${_-Y} ${z} ${_} ${z}m-4 -3l4 3l-4 3`;
return p("path",{class:`cs-arrow ${P}`,d:B})}function I({cycle:M,selected:S,difference:P}){let j=new Set(
S.bars),H=[];for(let[_,z]of v){let Y=_.start<=M&&M<_.stop,B=j.has(_.key)&&P===_.stop-1;z.setAttribute(
"class",X("cs-bar",_.critical&&"cs-critical",Y&&"cs-flying",j.has(_.key)&&"cs-selected",B&&"cs-wrong"));
for(let K of _.needs){let at=j.has(_.key)+j.has(K.key),Et=j.size===1?at>0:at===2&&K.stop>s.start;(Et||
K.critical)&&H.push(N(K,_,Et?"cs-selected":"cs-critical"))}}f.replaceChildren(...H),n.move(M)}function R(M,S){
let{routine:P,window:j,moment:H}=t=M;if((S.window||S.routine)&&k(t),I(H),!P.name)return;W(T[0],`${U(
P.period)} cycles`),W(T[1],`lower bound ${U(P.bound)}${P.overlaps&&P.bound<P.chain?" with overlap":""}`),
W(T[2],`critical path ${U(P.chain)}`),O.title=`${P.name}: ${P.method} schedule`;let _=z=>y(Math.min(
Math.max(z-H.began,0),P.length));E.setAttribute("transform",`translate(${_(H.cycle+.5)})`),d.setAttribute(
"x",_(j.start)),d.setAttribute("width",_(j.stop)-_(j.start))}let F=(M,S)=>M.reduce((P,j)=>P+j.lanes*
S+st+gt,le);return{element:$,update:R,wanted:({run:M})=>Math.max(F(M.units,jt),Math.min(F(M.units,ae),
200))}}var re=104;function de(e){let t=e.lastIndexOf(" ");if(t>0)return[e.slice(0,t),e.slice(t+1)];let s=Math.
ceil(e.length/2);return[`${e.slice(0,s)}-`,e.slice(s)]}function Rt(e){let t,s,n,r,i,v,f=l("span"),E=l(
"span"),d=l("div",{class:"cs-position"}),y=p("svg",{"aria-label":"Timeline"}),g=l("div",{class:"cs-t\
rack"},y),T=l("div",{class:"cs-timeline"},l("div",{class:"cs-where"},l("div",{},f,E),d),g);function O(c){
let m=y.getBoundingClientRect(),b=(c.clientX-m.left)/m.width*r,h=Math.round((b-n)/(r-n)*t.run.length);
e.send("goto",{cycle:Math.min(Math.max(h,0),t.run.length)})}y.addEventListener("pointerdown",c=>{y.setPointerCapture(
c.pointerId),O(c)}),y.addEventListener("pointermove",c=>y.hasPointerCapture(c.pointerId)&&O(c));function C({
name:c,start:m,stop:b},h,w,a){let[A,o]=[s(m),s(b)-s(m)],x=I=>I.every(R=>.7*G(R)<=o-3),k=[[c],...a>20&&
c.length>=8?[de(c)]:[]].find(x)??[],N=w+Math.min(a/2,10)-4.5*(k.length-1);return p("g",{class:X("cs-\
span",h%2&&"cs-odd",(!c||a<10)&&"cs-flag"),"data-name":c},p("title",{},`${c}${c&&": "}cycles ${U(m)}\
 to ${U(b-1)}`),p("rect",{x:A,y:w,width:Math.max(1,o-1),height:a-1,rx:2}),a>10&&k.map((I,R)=>Q({x:A+
o/2,y:N+9*R},I,o-3)))}function $({lanes:c,length:m,flips:b}){r=g.clientWidth,n=c.some(x=>x.name)?re:
0,s=x=>n+x/Math.max(1,m)*(r-n);let h=c.filter(x=>!x.thin).length===1,w=3,a=c.map(x=>{let[k,N]=[w,x.thin?
3:h?25:13];return w+=N,[x.name&&p("text",{class:"cs-lane-name",x:n-6,y:k+N/2},x.name),x.spans.map((I,R)=>C(
I,R,k,N)),p("path",{class:"cs-ticks",d:x.ticks.map(I=>`M${s(I)} ${w-1}v-5`).join("")})]});v=p("rect",
{class:"cs-visible",y:2,height:w-2}),i=p("path",{class:"cs-needle",d:`M0 0V${w+2}M-4 0h8l-4 5z`});let A=(x,k)=>p(
"path",{class:"cs-fault",d:`M${s(x)} ${w-8}l5 9h-10z`},p("title",{},k)),o=b.map(x=>A(x,`A flip in cy\
cle ${U(x)}`));J(y,r,w+2,a,v,o,i)}function L({machines:c,machine:m,labelled:b}){if(c.length<2&&m!==!1)
return null;let h=b||m===!1?[...c,!1]:c,w=o=>o===!1?"labelled registers":o||"machine",a=h.map(o=>l("\
option",{selected:o===m},w(o))),A=o=>e.send("machine",{path:h[o.target.selectedIndex]});return h.length>
1&&l("select",{"aria-label":"Machine",onchange:A},a)}function u(c,m){let{run:b,window:h,moment:w}=t=
c;m.run&&(q(f,b.core,L(b)),$(b)),W(E,w.phase&&` \xB7 ${w.phase}`),W(d,w.position),d.title=w.position,
i.setAttribute("transform",`translate(${s(w.cycle)})`),v.setAttribute("x",s(h.start)),v.setAttribute(
"width",s(Math.min(h.stop,b.length))-s(h.start))}return{element:T,update:u}}function It(e,t){let s=null,n=0,r=0;function i(){let f=performance.now();n=Math.min(n+(f-r)/1e3*v.speed,
Math.max(1,v.speed/2)),r=f,n>=1&&e.idle&&(e.send("resume",{cycles:Math.floor(n)}),n%=1)}let v={speed:5,
toggle(){if(s)return v.stop();[n,r]=[1,performance.now()],s=setInterval(i,30),t(!0)},stop(){clearInterval(
s),s=null,t(!1)}};return v}var ue=[1,2,5,20,100,1e3,1e4],pe={cycle:["\u2190","\u2192"],operation:["Shift+\u2190","Shift+\u2192"],
round:["Page Up","Page Down"]},he={into:"Step into the next call (I)",over:"Step over any calls, to \
the next routine (O)",out:"Step out of this call (U)"};function _t(e,t){let s,n=(o,x)=>e.send("step",
{by:o,forwards:x}),r=o=>e.send("zoom",{factor:o}),i=()=>document.fullscreenElement===t?document.exitFullscreen():
t.requestFullscreen(),v=D(Z("play"),"Play (Space)",()=>f.toggle()),f=It(e,o=>{q(v,Z(o?"pause":"play")).
setAttribute("aria-pressed",o)}),E=l("select",{title:"Cycles a second","aria-label":"Speed",onchange:()=>f.
speed=Number(E.value)},ue.map(o=>l("option",{value:o,selected:o===f.speed},`${U(o)}/s`))),d=l("input",
{type:"text",class:"cs-cycle","aria-label":"Cycle"});d.addEventListener("keydown",o=>{o.key==="Enter"&&
(e.send("goto",{cycle:d.value}),t.focus({preventScroll:!0}))});let y=l("span",{class:"cs-dim"}),g=lt(
{class:"cs-break",placeholder:"break on\u2026",title:"inversion, loop #17, X3 or sequencer.digit == \
3"},o=>e.send("add",{setting:"breakpoints",value:o})),T=l("span",{class:"cs-chips"}),O=D("","Take ba\
ck every flip",()=>e.send("heal"));O.className="cs-heal";let C=l("div"),$=D("Copy this view as a cal\
l","Copy this view as a call",()=>dt(s.moment.view,$)),L=l("details",{class:"cs-menu",ontoggle:()=>L.
open&&e.send("redraw")},l("summary",{},"View"),l("div",{},C,$));t.addEventListener("pointerdown",o=>L.
contains(o.target)||(L.open=!1));let u=(...o)=>l("span",{class:"cs-group"},o),c=o=>s.run.subroutines&&
e.send("call",{way:o}),m=u(Object.entries(he).map(([o,x])=>D(o,x,()=>c(o))));m.classList.add("cs-cal\
ls");let b=l("div",{class:"cs-toolbar"},u(v,E),Object.entries(pe).map(([o,[x,k]])=>u(D(Z("back"),`Pr\
evious ${o} (${x})`,()=>n(o,!1)),l("span",{},o),D(Z("on"),`Next ${o} (${k})`,()=>n(o,!0)))),m,l("spa\
n",{class:"cs-counter"},d,y),u(g.element,D("Run","Run to the next breakpoint (R)",()=>e.send("resume"))),
T,u(D("Check in Sage","Check the run in lock-step with Sage",()=>e.send("check")),O),u(D(Z("less"),"\
Zoom out (-)",()=>r(2)),D("fit","Fit the routine or the run (0)",()=>e.send("fit")),D(Z("more"),"Zoo\
m in (+)",()=>r(.5))),u(L,D(Z("full"),"Full screen (F)",i))),h={ArrowRight:o=>n(o.shiftKey?"operatio\
n":"cycle",!0),ArrowLeft:o=>n(o.shiftKey?"operation":"cycle",!1),PageDown:()=>n("round",!0),PageUp:()=>n(
"round",!1),Home:()=>e.send("goto",{cycle:0}),End:()=>e.send("goto",{cycle:s.run.length})," ":()=>f.
toggle(),"+":()=>r(.5),"=":()=>r(.5),"-":()=>r(2),0:()=>e.send("fit"),r:()=>e.send("resume"),f:i,i:()=>c(
"into"),o:()=>c("over"),u:()=>c("out")};t.addEventListener("keydown",o=>{o.target.matches("input, se\
lect")||o.ctrlKey||o.metaKey||o.altKey||!h[o.key]||(o.preventDefault(),o.stopPropagation(),(!o.repeat||
e.idle)&&h[o.key](o))});function w(o,x){return l("label",{},l("input",{type:"checkbox",checked:x,onchange:()=>e.
send(x?"remove":"add",{setting:"panes",value:o})}),o)}function a(o,x){let k=()=>e.send("remove",{setting:"\
breakpoints",value:x});return l("span",{class:"cs-chip"},o,D(Z("close"),`Remove the breakpoint ${o}`,
k))}function A(o,x){let{run:k,moment:N}=s=o;(N.notice.kind==="stop"||N.notice.kind==="error")&&f.stop(),
document.activeElement!==d&&(d.value=U(N.cycle)),W(y,`${N.cycle>k.total?"after":"of"} ${U(k.total)}`),
W(O,`Undo ${k.flips.length===1?"the flip":`${k.flips.length} flips`}`),m.hidden=!k.subroutines,O.hidden=
!k.flips.length,x.run&&g.offer(k.targets),x.breakpoints&&q(T,N.breakpoints.map(a)),x.panes&&q(C,N.available.
map(I=>w(I,N.panes.includes(I))))}return{element:b,update:A,dispose:f.stop}}var Ht=25,fe=38,$t=44,Mt=7;function me(e){let t=[];for(let s of e){let[,n,r]=s.term&&s.label?.match(
/^(.*)\[(\d+)\]$/)||[],i=t.at(-1),v=`
[${r}] ${s.text}`;n?r!=="0"&&i?.words&&i.label===n?Object.assign(i,{stop:s.stop,text:i.text+v}):t.push(
{...s,label:n,text:v,words:!0}):t.push(s)}return t}function Bt(e){let t,s,n,r=lt({class:"cs-add",placeholder:"\
add a signal\u2026"},u=>e.send("add",{setting:"signals",value:u})),{element:i,body:v}=et("waveform",
"Waveform",r.element),f=p("svg",{class:"cs-ruler"}),E=p("svg",{class:"cs-chart"}),d=l("div",{class:"\
cs-names",style:`width:${V}px`});v.before(f),v.append(E,d),mt(E,e,()=>t,{selector:".cs-wave",kind:"s\
ignal"});function y({start:u,stop:c},m,b){let h=p("title",{},`many changes in cycles ${U(u)} to ${U(
c-1)}: zoom in, or click`);return p("rect",{class:"cs-busy",x:t.at(u),y:m,width:Math.max(1,(c-u)*t.step),
height:b-m},h)}function g({segments:u},c,m){let[b,h]=["",""];for(let{start:a,stop:A,text:o}of u){let x=o===
"1"?c:m;b+=`${b?"V":`M${t.at(a)} `}${x}H${t.at(A)}`,o==="1"&&(h+=`M${t.at(a)} ${m}V${c}H${t.at(A)}V${m}\
z`)}let w=u.filter(a=>!a.text).map(a=>y(a,c,m));return[p("path",{class:"cs-high",d:h}),p("path",{class:"\
cs-level",d:b}),w]}function T({start:u,stop:c,text:m,label:b,idle:h},w,a,A){let[o,x,k]=[t.at(u),t.at(
c),(w+a)/2],N=Math.min(3,(x-o)/3),I=`M${o} ${k}L${o+N} ${w}H${x-N}L${x} ${k}L${x-N} ${a}H${o+N}z`,R=X(
"cs-segment",h&&"cs-idle",h&&t.step<10&&"cs-faint",b?"cs-carries":!h&&m==="0"&&"cs-zero",A&&"cs-brie\
f");return p("path",{class:R,d:I,"data-start":u},p("title",{},`${b?`${b} = `:""}${m}`))}function O({
text:u,label:c,words:m},b,h,w){let[a,A]=c?rt(c,b):[""],o=Math.min(b,G(a)),x=(R,F,...tt)=>p("text",{class:R,
y:h+F,style:R==="cs-cargo"&&A,...w},tt),k=m?"":yt(u,b-(a?G(a)+5:0));if(!a)return[k&&x("cs-bits",0,k),
k.length*nt];let N=!m&&yt(u,Math.min(b,Mt*nt)),I=`${a} = ${u}`;return!m&&u.length<=Mt&&G(I)<=b?[x("c\
s-cargo",0,I),G(I)]:!N||w["text-anchor"]&&k.length>2*Mt?[x("cs-cargo",0,a,k&&p("tspan",{class:"cs-bi\
ts",dx:5},k)),o+(k&&5+k.length*nt||0)]:[[x("cs-cargo",-5.5,a),x("cs-bits",5.5,N)],Math.max(o,N.length*
nt)]}function C({segments:u},c,m){let b=(c+m)/2,h={idle:[],tags:[],shapes:[],captions:[]},w=t.stop;for(let a of(t.
step<$t?me(u):[...u]).reverse()){let[A,o]=[t.at(a.start),t.at(a.stop)],x=()=>O(a,o-A-4,b,{x:(A+o)/2,
"text-anchor":"middle"})[0];if(!a.text)h.shapes.push(y(a,c,m));else if(a.idle&&t.step<$t)h.idle.push(
T(a,b-3,b+3));else if(a.idle)h.idle.push(T(a,c,m),p("g",{class:"cs-idle"},x()));else if(a.text==="0"&&
!a.label&&!a.term&&o-A<12)h.shapes.push(T(a,b-1,b+1));else{let k=t.at(w)-o-5,[N,I]=t.step<$t&&k>o-A-
4?O(a,k,b,{x:o+1.5}):[];I&&h.tags.push(p("rect",{class:"cs-tag",x:(A+o)/2,y:c,width:(o-A)/2+I+4,height:m-
c,rx:3})),h.shapes.push(T(a,c,m,a.label&&(I||o-A<20))),h.captions.push(I?N:x())}a.idle||(w=a.start)}
return Object.values(h)}function $({window:u,moment:c}){t=ut(u,i.clientWidth),f.style.display=c.panes.
includes("schedule")?"none":"",pt(f,t);let m=Math.min(fe,Math.max(Ht,Math.floor(v.clientHeight/u.waves.
length))),b=m*u.waves.length;n=u.waves.map((h,w)=>{let{name:a}=h,A=h.bits===1?m/2-7:Math.max(1,m/2-13),
o=p("rect",{class:"cs-band",x:V,y:w*m,width:t.width,height:m}),x=(h.bits===1?g:C)(h,w*m+A,(w+1)*m-A),
k=l("span",{class:"cs-value"}),N=D(Z("close"),`Remove ${a}`,S=>{S.stopPropagation(),e.send("remove",
{setting:"signals",value:a})}),I=()=>e.send("pick",{kind:"signal",name:a}),R={"data-name":a,title:`${a}\
: ${h.bits} bit${h.bits===1?"":"s"}`,style:`height:${m}px`,onclick:I},[F,tt]=rt(a,V-12),M=l("div",R,
l("span",{style:tt},F),k,N);return{name:a,reading:k,heading:M,group:p("g",{class:"cs-wave","data-nam\
e":a},o,x)}}),s=ft(t,b),J(E,t.width,b,ht(t,b,n.map(({group:h})=>h),s.element)),q(d,n.map(({heading:h})=>h))}
function L(u,c){c.run&&r.offer(u.run.signals),c.window&&$(u);let{cycle:m,readings:b,selected:h}=u.moment;
n.forEach(({name:w,reading:a,heading:A,group:o},x)=>{W(a,b[x]);for(let k of[A,o])k.classList.toggle(
"cs-selected",w===h.signal)}),s.move(m)}return{element:i,update:L,wanted:({window:u,moment:c})=>(c.panes.
includes("schedule")?24:38)+u.waves.length*(Ht+1)}}var Ut=["run","routine","window","moment"],ge=["cycle","panes","selected","notice","breakpoints"],Wt={
width:1180,height:640},ye=1.2,zt={check:"Checking every value in Sage\u2026",resume:"Running to the \
next breakpoint\u2026",flip:"Simulating the run with this fault\u2026",heal:"Simulating the run with\
out its faults\u2026"};function Dt(e,t){let s={};for(let n of Ut)s[n]=e?.[n]!==t[n];for(let n of ge)
s[n]=JSON.stringify(e?.moment[n])!==JSON.stringify(t.moment[n]);return s}function xe({model:e,el:t}){
let s=l("div",{class:"cs-scope",tabindex:0,"data-lm-suppress-shortcuts":"true"}),n=Ot(e,s),r=null,i={
send(w,a){r&&w===r||(w in zt&&!a?.cycles&&(s.dataset.job=r=w,E.expect(zt[w])),n.send(w,a))},get idle(){
return n.idle}},[v,f,E,d]=[_t(i,s),Rt(i),Lt(i,s),At(i)],y={schedule:Nt(i),waveform:Bt(i)},g={math:Ct(
i),...y,datapath:Tt(i)},T=l("div",{class:"cs-stack"},Object.values(y).map(({element:w})=>w)),O=l("di\
v",{class:"cs-middle"},g.math.element,T),C=l("div",{class:"cs-sheet"},v.element,E.element,f.element,
O,g.datapath.element,d.element);s.append(C),t.append(s);let $=null,L="";function u(w){let a={};for(let[
R,{element:F,wanted:tt}]of Object.entries(g))F.hidden=!w.moment.panes.includes(R),a[R]=F.hidden?0:tt(
w),R!=="math"&&(F.style.flexBasis=`${a[R]}px`),R in y&&(F.style.flexGrow=a[R]);T.hidden=Object.values(
y).every(({element:R})=>R.hidden),O.hidden=T.hidden&&g.math.element.hidden,s.style.maxHeight="";let o=[
v,E,f,d].map(({element:R})=>R.offsetHeight).reduce((R,F)=>R+F,a.datapath),x=a.schedule+a.waveform,k=Math.
min(s.clientWidth/Wt.width,s.clientHeight/Math.max(Wt.height,o+x)),N=document.fullscreenElement===s||
s.closest(".curvescope-stage"),I=Math.max(1,N?k:Math.min(k,ye));C.style.zoom=I,s.style.maxHeight=`${Math.
ceil(I*(o+Math.max(a.math,x)))+2}px`}function c(w){let a=Object.fromEntries(Ut.map(x=>[x,e.get(`_${x}`)]));
if(!s.clientWidth)return void($=null);let A=Dt($,a);for(let x of[v,E,d])x.update(a,A);let o=[a.moment.
panes,a.window.waves.length,E.element.offsetHeight].join();(w||A.run||o!==L)&&(L=o,A=Dt(null,a),f.update(
a,A),u(a)),f.update(a,A);for(let x of Object.values(g))x.element.hidden||x.update(a,A);$=a,Object.assign(
s.dataset,{cycle:a.moment.cycle,start:a.window.start,stop:a.window.stop})}function m(){try{c(!1)}finally{
n.answered(e.get("_moment").reply),n.idle&&(s.dataset.job=r="")}}let b=new ResizeObserver(()=>requestAnimationFrame(
()=>c(!0)));b.observe(s),b.observe(O);let h=()=>e.get("_progress")&&E.working(e.get("_progress"));return e.
on("change:_moment",m),e.on("change:_progress",h),()=>{b.disconnect(),e.off("change:_moment",m),e.off(
"change:_progress",h),v.dispose()}}var Ye={render:xe};export{Ye as default};
